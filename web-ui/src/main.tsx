import "./theme.css";
import "./controls.css";

import { render } from "preact";
import { App } from "./App";
import { connectOverHttp } from "./connection/http";
import { connectThroughEditor, isInEditor } from "./connection/panel";

const connection = isInEditor() ? connectThroughEditor() : connectOverHttp();
render(<App connection={connection} />, document.body);
