import "./theme.css";
import "./controls.css";

import { render } from "preact";
import { App } from "./App";
import { ServerContext } from "./connection/connection";
import { connectOverHttp } from "./connection/http";
import { connectThroughEditor, isInEditor } from "./connection/panel";

const connection = isInEditor() ? connectThroughEditor() : connectOverHttp();
render(
  <ServerContext.Provider value={connection}>
    <App />
  </ServerContext.Provider>,
  document.body,
);
