/* What the command's charts share. */
#ifndef SIDEEYE_CLI_SHOW_SVG_H
#define SIDEEYE_CLI_SHOW_SVG_H

#include <stdio.h>

/* The attributes of lines: one that marks a figure of the paper, and those of the scale. */
#define SVG_PAPER_LINE "stroke='#c22' stroke-width='1.5' stroke-dasharray='6 3'"
#define SVG_SCALE_LINE "stroke='#ddd'"

/* The attributes of a label's alignment. */
#define SVG_FROM ""
#define SVG_AROUND "text-anchor='middle'"
#define SVG_UP_TO "text-anchor='end'"

/* From the foot of a plot to the middle of its scale's labels, and to that of its caption. */
enum { SVG_SCALE_DROP = 13, SVG_CAPTION_DROP = 36 };

/* Opens a white chart whose title starts at `left`. */
void svg_begin(FILE *stream, int width, int height, int left, const char *title);
void svg_end(FILE *stream);

void svg_line(FILE *stream, double x, double y, double to_x, double to_y, const char *attributes);

/* One line of valid UTF-8, whose middle is at the height `y`. */
__attribute__((format(printf, 5, 6))) void svg_label(FILE *stream, double x, double y, const char *attributes,
                                                     const char *format, ...);

/* Prints valid UTF-8 as the text of an SVG or HTML element; not for attributes. */
void print_markup_text(FILE *stream, const char *text);

#endif
