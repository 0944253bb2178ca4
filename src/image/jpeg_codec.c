#include "base/error.h"
#include "image/codec.h"

#include <jpeglib.h>

#include <jerror.h>
#include <math.h>
#include <setjmp.h>
#include <string.h>

enum {
    QUALITY = 95,
    MAX_SCANS = 100, /* encoders write about ten, and each costs a pass over the whole picture */
    EXIF_MARKER = JPEG_APP0 + 1,
    ICC_MARKER = JPEG_APP0 + 2,
    WHOLE_MARKER = 0xffff,
    PER_INCH = 1, /* a JFIF unit of density */
};

typedef struct {
    struct jpeg_error_mgr manager; /* first, so that libjpeg's pointer to it leads here */
    jmp_buf escape;
    SideeyeError *error;
    SideeyeStatus status;
} Failure;

static void fail_with(j_common_ptr jpeg, SideeyeStatus status, const char *lead, const char *cause) {
    Failure *failure = (Failure *)jpeg->err;
    failure->status = error_set(failure->error, status, "%s: %s", lead, cause);
    longjmp(failure->escape, 1);
}

static void fail(j_common_ptr jpeg) {
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    int code = jpeg->err->msg_code;
    if (!jpeg->is_decompressor || code == JERR_OUT_OF_MEMORY)
        fail_with(jpeg, SIDEEYE_ERROR_MEMORY, "JPEG", cause);
    if (code == JERR_IMAGE_TOO_BIG)
        fail_with(jpeg, SIDEEYE_ERROR_LIMIT, "past the size limit", cause);
    if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED || code == JERR_CONVERSION_NOTIMPL)
        fail_with(jpeg, SIDEEYE_ERROR_FORMAT, "unsupported kind of JPEG", cause);
    fail_with(jpeg, SIDEEYE_ERROR_FORMAT, "damaged JPEG",
              code == JWRN_JPEG_EOF ? "the file is truncated" : cause);
}

/* Stray bytes between headers, and zeros after a scan, are padding. Anything else left over from a scan
 * means that the decoder lost its place. */
static bool skipped_only_padding(j_decompress_ptr jpeg) {
    return jpeg->input_scan_number == 0 || jpeg->src->next_input_byte[-1] == 0;
}

static bool is_harmless(j_common_ptr jpeg) {
    switch (jpeg->err->msg_code) {
    case JWRN_ADOBE_XFORM:
    case JWRN_BOGUS_ICC:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
        return true;
    case JWRN_EXTRANEOUS_DATA:
        return skipped_only_padding((j_decompress_ptr)jpeg);
    default:
        return false;
    }
}

/* After most warnings libjpeg would go on, and fill the rest of the picture with grey. */
static void judge_message(j_common_ptr jpeg, int level) {
    if (level < 0 && !is_harmless(jpeg))
        fail(jpeg);
}

static void limit_scans(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS)
        fail_with(jpeg, SIDEEYE_ERROR_LIMIT, "unsupported kind of JPEG", "too many progressive scans");
}

static struct jpeg_error_mgr *catch_failures(Failure *failure, SideeyeError *error) {
    failure->error = error;
    jpeg_std_error(&failure->manager);
    failure->manager.error_exit = fail;
    failure->manager.emit_message = judge_message;
    return &failure->manager;
}

static void read_metadata(j_decompress_ptr jpeg, Raster *raster) {
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !raster->orientation;
         marker = marker->next)
        if (marker->marker == EXIF_MARKER)
            raster->orientation = exif_orientation(marker->data, marker->data_length);
    if (jpeg->density_unit == PER_INCH && jpeg->X_density == jpeg->Y_density)
        raster->dots_per_inch = jpeg->X_density;
    unsigned size = 0;
    jpeg_read_icc_profile(jpeg, &raster->profile.data, &size);
    raster->profile.size = size;
}

static SideeyeStatus read_comment(j_decompress_ptr jpeg, Raster *raster, SideeyeError *error) {
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == JPEG_COM)
            return raster_set_comment(raster, (const char *)marker->data, marker->data_length, error);
    return SIDEEYE_OK;
}

static SideeyeStatus read_picture(j_decompress_ptr jpeg, Raster *raster, SideeyeError *error) {
    jpeg_save_markers(jpeg, EXIF_MARKER, WHOLE_MARKER);
    jpeg_save_markers(jpeg, ICC_MARKER, WHOLE_MARKER);
    jpeg_save_markers(jpeg, JPEG_COM, WHOLE_MARKER);
    jpeg_read_header(jpeg, TRUE);
    read_metadata(jpeg, raster);
    raster->is_grey = jpeg->out_color_space == JCS_GRAYSCALE;
    Layout layout = jpeg->out_color_space == JCS_CMYK ? LAYOUT_CMYK : LAYOUT_RGB;
    if (layout == LAYOUT_RGB)
        jpeg->out_color_space = JCS_RGB;
    SideeyeStatus status = raster_allocate(raster, jpeg->image_width, jpeg->image_height, layout, error);
    if (!status)
        status = read_comment(jpeg, raster, error);
    if (status)
        return status;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){raster_row(raster, jpeg->output_scanline)}, 1);
    jpeg_finish_decompress(jpeg);
    return SIDEEYE_OK;
}

static SideeyeStatus try_read(j_decompress_ptr jpeg, Bytes file, Raster *raster, Failure *failure) {
    struct jpeg_progress_mgr progress = {.progress_monitor = limit_scans};
    if (setjmp(failure->escape))
        return failure->status;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &progress;
    jpeg_mem_src(jpeg, file.data, file.size);
    return read_picture(jpeg, raster, failure->error);
}

SideeyeStatus decode_jpeg(Bytes file, Raster *raster, SideeyeError *error) {
    Failure failure;
    struct jpeg_decompress_struct jpeg = {.err = catch_failures(&failure, error)};
    SideeyeStatus status = try_read(&jpeg, file, raster, &failure);
    jpeg_destroy_decompress(&jpeg);
    return status;
}

static void write_picture(j_compress_ptr jpeg, const SideeyeImage *image, const SideeyeMetadata *metadata) {
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = RGB_BYTES;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    // Colour at full resolution keeps small coloured text clean.
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    if (metadata->dots_per_inch >= 1) {
        jpeg->density_unit = PER_INCH;
        jpeg->X_density = jpeg->Y_density = (UINT16)lround(metadata->dots_per_inch);
    }
    jpeg_start_compress(jpeg, TRUE);
    if (metadata->comment)
        jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)metadata->comment,
                          (unsigned)strlen(metadata->comment));
    for (size_t y = 0; y < (size_t)image->height; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){image->pixels + y * (size_t)image->width * RGB_BYTES}, 1);
    jpeg_finish_compress(jpeg);
}

static SideeyeStatus try_write(j_compress_ptr jpeg, const SideeyeImage *image,
                               const SideeyeMetadata *metadata, FILE *stream, Failure *failure) {
    if (setjmp(failure->escape))
        return failure->status;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    write_picture(jpeg, image, metadata);
    return SIDEEYE_OK;
}

SideeyeStatus encode_jpeg(const SideeyeImage *image, const SideeyeMetadata *metadata, FILE *stream,
                          SideeyeError *error) {
    Failure failure;
    struct jpeg_compress_struct jpeg = {.err = catch_failures(&failure, error)};
    SideeyeStatus status = try_write(&jpeg, image, metadata, stream, &failure);
    jpeg_destroy_compress(&jpeg);
    return status;
}
