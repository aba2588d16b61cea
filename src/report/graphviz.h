// Places the boxes and arrows of pictures, by Graphviz. It is given their sizes, and no text.
#pragma once

#include <jansson.h>

// Returns an array of layouts, and gives each picture in the array `pictures` the index of its own
// as "layout". Pictures of one shape share a layout. NULL if `dot` is not installed or fails.
json_t *graphviz_lay_out(const json_t *pictures);
