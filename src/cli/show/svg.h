/* What the command's charts share. */
#ifndef SIDEEYE_CLI_SHOW_SVG_H
#define SIDEEYE_CLI_SHOW_SVG_H

#include <stdio.h>

/* The attributes of a line that marks one of the paper's figures. */
#define SVG_PAPER_LINE "stroke='#c22' stroke-width='1.5' stroke-dasharray='6 3'"

/* Opens a white chart, which the caller ends with "</svg>". */
void svg_begin(FILE *stream, int width, int height);

/* Prints valid UTF-8 as the text of an SVG or HTML element; not for attributes. */
void print_markup_text(FILE *stream, const char *text);

#endif
