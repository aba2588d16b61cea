// The report in SARIF 2.1.0.
#pragma once

#include <jansson.h>

// From the document of --format json. Returns a new reference.
json_t *sarif_of_document(const json_t *document);
