/* Who may ask. docs/web.md has the security model. */
#ifndef SIDEEYE_WEB_GUARD_H
#define SIDEEYE_WEB_GUARD_H

#include "web/http.h"

/* Why the request must be refused, or NULL. For the API, it also sets the exchange's visitor. */
const char *guard_objection(Exchange *exchange, bool is_api);

#endif
