/* The handlers. docs/web.md lists their requests and replies. */
#ifndef SIDEEYE_WEB_ROUTES_H
#define SIDEEYE_WEB_ROUTES_H

#include "web/http.h"

enum { MB = 1 << 20, MAX_UPLOAD_MB = 32, MAX_STUDY_PICTURES = 6 };

typedef Handled Route(const Exchange *exchange);

Route route_file, route_tool;                     /* site.c */
Route route_upload, route_original, route_remove; /* pictures.c */
Route route_view;                                 /* view.c */
Route route_compare, route_logos;                 /* studies.c */

#endif
