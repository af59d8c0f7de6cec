// The catalog's topics, written out in Markdown.

#ifndef LENS_CATALOG_DOCUMENTATION_H
#define LENS_CATALOG_DOCUMENTATION_H

#include "lib/Catalog/Catalog.h"

namespace lens {

std::string documentationOf(const Topic &topic);
std::string documentationOf(const OpTopic &op);
std::string documentationOf(const OptionTopic &option);
std::string documentationOf(const PassTopic &pass);

} // namespace lens

#endif
