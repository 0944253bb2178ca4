#include "base/numbers.h"
#include "bench/bench.h"
#include "cli/farm/farm.h"
#include "tool/memory.h"
#include "tool/paths.h"
#include "tool/printable.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RESULT_BYTES = 1 << 20, LOG_TAIL_BYTES = 400 };
static const double MIN_SECONDS = 1e-9;
static const double MAX_SECONDS = 1e9;
static const char NAME_SEPARATORS[] = ", \t\r\n";

static void set_text(char **field, const char *text) {
    free(*field);
    *field = printable(text);
}

/* Takes over `text`. */
static void set_made_text(char **field, char *text) {
    set_text(field, text);
    free(text);
}

static Node *add_node(Farm *farm, Verdict verdict) {
    farm->nodes = make_room(farm->nodes, farm->count, sizeof *farm->nodes);
    Node *node = &farm->nodes[farm->count++];
    *node = (Node){.file = printable(""),
                   .host = printable(""),
                   .device = printable(""),
                   .workload = printable(""),
                   .build = printable(""),
                   .remark = printable(""),
                   .verdict = verdict};
    return node;
}

/* The last line of NAME.log says why NAME.json holds nothing. */
static void explain_empty_result(Node *node) {
    char *path = text_format("%.*s.log", (int)(path_extension(node->path) - node->path), node->path);
    FILE *log = fopen(path, "rb");
    free(path);
    char tail[LOG_TAIL_BYTES + 1] = "";
    if (log) {
        fseek(log, -LOG_TAIL_BYTES, SEEK_END); // a shorter log is read from its start
        size_t length = fread(tail, 1, LOG_TAIL_BYTES, log);
        fclose(log);
        while (length && tail[length - 1] == '\n')
            tail[--length] = '\0';
    }
    const char *line_break = strrchr(tail, '\n');
    set_made_text(&node->remark,
                  text_format("no result%s%s", *tail ? ": " : "", line_break ? line_break + 1 : tail));
}

static bool unpack_setup(json_t *result, Node *node, json_error_t *error) {
    const char *model = NULL;
    const char *gemm = NULL;
    const char *kernels = NULL;
    json_t *picture = NULL;
    int width = 0;
    int height = 0;
    if (json_unpack_ex(result, error, 0, "{s{ss si si ss ss so}}", "setup", "model", &model, "width", &width,
                       "height", &height, "gemm", &gemm, "kernels", &kernels, "picture", &picture))
        return false;
    bool has_gemm = strcmp(gemm, "auto") != 0;
    bool has_kernels = strcmp(kernels, "auto") != 0;
    bool has_picture = json_is_string(picture);
    set_made_text(&node->workload, text_format("%s %dx%d%s%s%s%s%s%s", path_name(model), width, height,
                                               has_gemm ? ", gemm " : "", has_gemm ? gemm : "",
                                               has_kernels ? ", kernels " : "", has_kernels ? kernels : "",
                                               has_picture ? ", " : "",
                                               has_picture ? path_name(json_string_value(picture)) : ""));
    node->has_paper_size = width == PAPER_SIDE_PX && height == PAPER_SIDE_PX;
    return true;
}

static bool unpack(json_t *result, Node *node, json_error_t *error) {
    const char *host = "";
    const char *device = NULL;
    const char *version = NULL;
    const char *commit = NULL;
    int is_gpu = 0;
    if (json_unpack_ex(result, error, 0, "{s?s ss ss s{ss sb} s{s{sF sF}}}", "host", &host, "version",
                       &version, "commit", &commit, "device", "name", &device, "is_gpu", &is_gpu,
                       "warm_seconds", "total", "median", &node->median, "p95", &node->p95))
        return false;
    set_text(&node->host, host);
    set_text(&node->device, device);
    set_made_text(&node->build, text_format("%s %s", version, commit));
    node->is_gpu = is_gpu;
    return unpack_setup(result, node, error);
}

/* Returns what is wrong with the file, or NULL. */
static const char *load(Node *node, json_error_t *error) {
    json_t *result = json_load_file(node->path, 0, error);
    if (!result)
        return error->text;
    const char *fault = NULL;
    if (json_integer_value(json_object_get(result, "format_version")) != BENCH_JSON_VERSION)
        fault = "it has another format_version, or none";
    else if (!unpack(result, node, error))
        fault = error->text;
    else if (node->median < MIN_SECONDS || node->p95 < node->median || node->p95 > MAX_SECONDS)
        fault = "its times are impossible";
    if (fault)
        json_decref(result);
    else
        node->result = result;
    return fault;
}

static void add_file(Farm *farm, const char *path) {
    Node *node = add_node(farm, VERDICT_FAILED);
    node->path = text_format("%s", path);
    set_text(&node->file, path_name(path));
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && S_ISREG(info.st_mode) && !info.st_size) {
        explain_empty_result(node);
        return;
    }
    json_error_t error;
    const char *fault = exists && info.st_size > MAX_RESULT_BYTES ? "larger than 1 MB" : load(node, &error);
    if (fault)
        set_made_text(&node->remark, text_format("not a result of bench: %s", fault));
    else
        node->verdict = VERDICT_OK;
}

static int is_result(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(path_extension(entry->d_name), ".json") == 0;
}

static Exit add_folder(Farm *farm, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_result, alphasort);
    if (count < 0)
        return report_errno(folder);
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        add_file(farm, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return EXIT_DONE;
}

Exit farm_read(const Operands *operands, Farm *farm) {
    *farm = (Farm){0};
    for (int i = 0; i < operands->count; i++)
        if (!path_is_folder(operands->items[i]))
            add_file(farm, operands->items[i]);
        else if (add_folder(farm, operands->items[i]))
            return EXIT_FAILED;
    return EXIT_DONE;
}

/* Between dots, or a dot and an end: node1 is part of task0.node1.json and node1.lab.org, not of node10. */
static bool has_part(const char *text, const char *part) {
    size_t length = strlen(part);
    for (const char *found = strstr(text, part); found; found = strstr(found + 1, part))
        if ((found == text || found[-1] == '.') && (!found[length] || found[length] == '.'))
            return true;
    return false;
}

static bool is_present(const Farm *farm, const char *name) {
    for (size_t i = 0; i < farm->count; i++)
        if (has_part(farm->nodes[i].host, name) || has_part(farm->nodes[i].file, name))
            return true;
    return false;
}

void farm_expect(Farm *farm, const char *names) {
    for (size_t length = 0; *names; names += length + strspn(names + length, NAME_SEPARATORS)) {
        length = strcspn(names, NAME_SEPARATORS);
        char *name = NULL;
        set_made_text(&name, text_format("%.*s", (int)length, names));
        if (length && !is_present(farm, name)) {
            Node *node = add_node(farm, VERDICT_MISSING);
            set_made_text(&node->host, text_format("%.*s", (int)length, names));
            set_text(&node->remark, "expected, but it left no file");
        }
        free(name);
    }
}

void farm_free(Farm *farm) {
    for (size_t place = 0; place < farm->count; place++) {
        const Node *node = &farm->nodes[place];
        char *texts[] = {node->path,     node->file,  node->host,  node->device,
                         node->workload, node->build, node->remark};
        for (int i = 0; i < COUNT_OF(texts); i++)
            free(texts[i]);
        json_decref(node->result);
    }
    free(farm->nodes);
    *farm = (Farm){0};
}
