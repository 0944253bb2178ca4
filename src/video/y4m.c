#include "video/y4m.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/pixels.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char MAGIC[] = "YUV4MPEG2 ";

/* The values that can only be judged once all tags are known. */
typedef struct {
    const char *chroma, *old_chroma, *range;
} Tags;

double ratio_value(Ratio ratio) {
    return ratio.denominator ? (double)ratio.numerator / ratio.denominator : 0;
}

/* Reads digits that are followed by `end`, and returns what comes after that, or NULL. */
static const char *take_count(const char *text, char end, int *count) {
    char *rest = NULL;
    long long value = strtoll(text, &rest, 10);
    if (!isdigit((unsigned char)*text) || value > INT_MAX || *rest != end)
        return NULL;
    *count = (int)value;
    return rest + 1;
}

static bool parse_ratio(const char *text, Ratio *ratio) {
    text = take_count(text, ':', &ratio->numerator);
    return text && take_count(text, '\0', &ratio->denominator);
}

static void note_value(const char *tag, const char *prefix, const char **value) {
    if (strncmp(tag, prefix, strlen(prefix)) == 0)
        *value = tag + strlen(prefix);
}

static bool parse_tag(const char *tag, Y4mHeader *header, Tags *tags) {
    switch (*tag) {
    case 'W':
        return take_count(tag + 1, '\0', &header->format.width);
    case 'H':
        return take_count(tag + 1, '\0', &header->format.height);
    case 'F':
        return parse_ratio(tag + 1, &header->rate);
    case 'A':
        return parse_ratio(tag + 1, &header->pixel_aspect);
    case 'I':
        return strcmp(tag, "Ip") == 0 || strcmp(tag, "I?") == 0;
    default:
        note_value(tag, "C", &tags->chroma);
        note_value(tag, "XYSCSS=", &tags->old_chroma);
        note_value(tag, "XCOLORRANGE=", &tags->range);
        return true;
    }
}

static SideeyeStatus refuse_tag(const char *tag, SideeyeError *error) {
    if (strcmp(tag, "It") == 0 || strcmp(tag, "Ib") == 0 || strcmp(tag, "Im") == 0)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "the video is interlaced: give ffmpeg -vf yadif");
    return error_set(error, SIDEEYE_ERROR_FORMAT, "the Y4M header has a bad tag, '%.40s'", tag);
}

static const char *chroma_fault(const char *name) {
    if (strcasecmp(name, "444alpha") == 0)
        return "an alpha channel";
    const char *depth = strpbrk(name, "pPo"); // as in 420p10 or mono16
    return depth && strpbrk(depth, "19") ? "more than 8 bits a sample" : "an unsupported chroma layout";
}

static SideeyeStatus choose_chroma(const char *name, Chroma *chroma, SideeyeError *error) {
    static const struct {
        const char *name;
        Chroma chroma;
    } known[] = {{"420", CHROMA_420},      {"420jpeg", CHROMA_420}, {"420mpeg2", CHROMA_420},
                 {"420paldv", CHROMA_420}, {"422", CHROMA_422},     {"444", CHROMA_444},
                 {"mono", CHROMA_NONE}};
    for (int i = 0; i < COUNT_OF(known); i++)
        if (strcasecmp(name, known[i].name) == 0) {
            *chroma = known[i].chroma;
            return SIDEEYE_OK;
        }
    return error_set(error, SIDEEYE_ERROR_FORMAT, "the video has %s (C%.40s): give ffmpeg -pix_fmt yuv420p",
                     chroma_fault(name), name);
}

static SideeyeStatus finish_format(const Tags *tags, YuvFormat *format, SideeyeError *error) {
    if (!format->width || !format->height)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "the Y4M header lacks a width or a height");
    SideeyeStatus status = image_check_size(format->width, format->height, error);
    if (!status)
        status = choose_chroma(tags->chroma ? tags->chroma : tags->old_chroma, &format->chroma, error);
    // As in ffmpeg, grey is in full range unless the stream says otherwise.
    format->is_full_range = tags->range ? strcmp(tags->range, "FULL") == 0 : format->chroma == CHROMA_NONE;
    return status;
}

static SideeyeStatus take_line(const char *data, size_t size, Y4mHeader *header, SideeyeError *error) {
    if (!size)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "it is empty, where a Y4M video should be");
    if (memcmp(data, MAGIC, size < strlen(MAGIC) ? size : strlen(MAGIC)) != 0)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "not a Y4M video: decode it with ffmpeg -i FILE -f yuv4mpegpipe -pix_fmt yuv420p -");
    const char *end = memchr(data, '\n', size < Y4M_MAX_LINE_BYTES ? size : Y4M_MAX_LINE_BYTES);
    if (!end && size >= Y4M_MAX_LINE_BYTES)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "the Y4M header is past the limit of %d bytes",
                         Y4M_MAX_LINE_BYTES);
    if (!end || memchr(data, '\0', (size_t)(end - data)))
        return error_set(error, SIDEEYE_ERROR_FORMAT, "the Y4M header is cut short");
    memcpy(header->line, data, (size_t)(end + 1 - data));
    return SIDEEYE_OK;
}

SideeyeStatus y4m_parse_header(const void *data, size_t size, Y4mHeader *header, SideeyeError *error) {
    *header = (Y4mHeader){0};
    SideeyeStatus status = take_line(data, size, header, error);
    if (status)
        return status;
    char words[sizeof header->line];
    memcpy(words, header->line, sizeof words);
    Tags tags = {.old_chroma = "420"};
    char *rest = NULL;
    for (char *tag = strtok_r(words + strlen(MAGIC), " \n", &rest); tag; tag = strtok_r(NULL, " \n", &rest))
        if (!parse_tag(tag, header, &tags))
            return refuse_tag(tag, error);
    return finish_format(&tags, &header->format, error);
}

SideeyeStatus y4m_make_header(int width, int height, double frames_a_second, Y4mHeader *header,
                              SideeyeError *error) {
    long denominator = frames_a_second == floor(frames_a_second) ? 1 : 1000;
    char line[Y4M_MAX_LINE_BYTES];
    snprintf(line, sizeof line, "%sW%d H%d F%ld:%ld Ip A1:1 C444 XCOLORRANGE=LIMITED\n", MAGIC, width, height,
             lround(frames_a_second * (double)denominator), denominator);
    return y4m_parse_header(line, strlen(line), header, error);
}
