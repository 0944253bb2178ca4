/* The page's own files, and what it needs to know of the server. */
#include "base/numbers.h"
#include "design/page.h"
#include "tool/paths.h"
#include "web/routes.h"

#include <string.h>

extern const EmbeddedFile embedded_site[];

static const struct {
    const char *address, *folder;
} MOUNTS[] = {{"/samples/", "docs/images/"}, {"/", "src/web/page/"}};

static const struct {
    const char *extension, *type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

/* NULL unless the text starts so. */
static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static const EmbeddedFile *file_at(const char *address) {
    if (strcmp(address, "/export.html") == 0)
        return embedded_export;
    if (strcmp(address, "/") == 0)
        address = "/index.html";
    for (int i = 0; i < COUNT_OF(MOUNTS); i++) {
        const char *wanted = after(address, MOUNTS[i].address);
        for (const EmbeddedFile *file = embedded_site; wanted && file->path; file++) {
            const char *name = after(file->path, MOUNTS[i].folder);
            if (name && strcmp(name, wanted) == 0)
                return file;
        }
    }
    return NULL;
}

Handled route_file(const Exchange *exchange) {
    const EmbeddedFile *file = file_at(exchange->path);
    for (int i = 0; file && i < COUNT_OF(TYPES); i++)
        if (strcmp(path_extension(file->path), TYPES[i].extension) == 0)
            return http_send(
                exchange, MHD_HTTP_OK, TYPES[i].type,
                MHD_create_response_from_buffer(file->size, (void *)file->data, MHD_RESPMEM_PERSISTENT));
    return http_refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such page");
}

Handled route_tool(const Exchange *exchange) {
    json_t *models = json_array();
    for (const NamedModel *model = named_models; model < named_models + NAMED_MODEL_COUNT; model++)
        json_array_append_new(models, json_pack("{ss ss sb}", "name", model->name, "summary", model->summary,
                                                "is_slow", model->is_slow));
    return http_send_json(exchange, MHD_HTTP_OK,
                          json_pack("{ss so si si ss}", "version", sideeye_version(), "models", models,
                                    "max_upload_mb", MAX_UPLOAD_MB, "max_study_pictures", MAX_STUDY_PICTURES,
                                    "caveat", PAGE_CAVEAT));
}
