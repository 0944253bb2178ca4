#include "cli/show/svg.h"

#include "tool/memory.h"

#include <stdarg.h>
#include <stdlib.h>

enum { TITLE_Y = 22 };

void svg_begin(FILE *stream, int width, int height, int left, const char *title) {
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13' fill='#222'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            width, height, width, height);
    svg_label(stream, left, TITLE_Y, "font-size='17'", "%s", title);
}

void svg_end(FILE *stream) {
    fputs("</svg>\n", stream);
}

void svg_line(FILE *stream, double x, double y, double to_x, double to_y, const char *attributes) {
    fprintf(stream, "<path d='M%.1f %.1fL%.1f %.1f' %s/>\n", x, y, to_x, to_y, attributes);
}

void svg_label(FILE *stream, double x, double y, const char *attributes, const char *format, ...) {
    char *text = NULL;
    size_t size = 0;
    FILE *label = or_exit(open_memstream(&text, &size));
    va_list arguments;
    va_start(arguments, format);
    vfprintf(label, format, arguments);
    va_end(arguments);
    fclose(label);
    fprintf(stream, "<text x='%.1f' y='%.1f' dy='4' %s>", x, y, attributes);
    print_markup_text(stream, or_exit(text));
    fputs("</text>\n", stream);
    free(text);
}

void print_markup_text(FILE *stream, const char *text) {
    for (; *text; text++)
        if (*text == '&' || *text == '<' || *text == '>')
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
}
