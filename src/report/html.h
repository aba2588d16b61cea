// The report as one page that needs nothing else.
#pragma once

#include <jansson.h>
#include <stdio.h>

// Adds sources and layouts to the document of --format json, and prints it with the script of
// library/report that shows it.
void html_print(FILE *stream, json_t *document);
