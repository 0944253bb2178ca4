#ifndef SIDEEYE_TOOL_PRINTABLE_H
#define SIDEEYE_TOOL_PRINTABLE_H

/* As valid UTF-8 on one line: backslashes, control characters and stray bytes become \xNN. The caller frees
 * the text. */
char *printable(const char *name);

#endif
