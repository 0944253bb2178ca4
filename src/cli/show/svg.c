#include "cli/show/svg.h"

void svg_begin(FILE *stream, int width, int height) {
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13' fill='#222'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            width, height, width, height);
}

void print_markup_text(FILE *stream, const char *text) {
    for (; *text; text++)
        if (*text == '&' || *text == '<' || *text == '>')
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
}
