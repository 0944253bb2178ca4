#include "base/error.h"
#include "image/codec.h"

#include <webp/decode.h>
#include <webp/demux.h>

static SideeyeStatus refuse(VP8StatusCode code, SideeyeError *error) {
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return error_out_of_memory(error);
    return error_set(error, SIDEEYE_ERROR_FORMAT, "damaged WebP: %s",
                     code == VP8_STATUS_NOT_ENOUGH_DATA ? "the file is truncated" : "it cannot be decoded");
}

/* Empty if there is none. It points into the file. */
static WebPData find_chunk(const WebPDemuxer *chunks, const char *name) {
    WebPChunkIterator found;
    WebPData chunk = WebPDemuxGetChunk(chunks, name, 1, &found) ? found.chunk : (WebPData){0};
    WebPDemuxReleaseChunkIterator(&found);
    return chunk;
}

static SideeyeStatus read_metadata(Bytes file, Raster *raster, SideeyeError *error) {
    WebPDemuxer *chunks = WebPDemux(&(WebPData){file.data, file.size});
    if (!chunks)
        return refuse(VP8_STATUS_BITSTREAM_ERROR, error);
    WebPData exif = find_chunk(chunks, "EXIF");
    WebPData profile = find_chunk(chunks, "ICCP");
    WebPDemuxDelete(chunks);
    if (exif.size)
        raster->orientation = exif_orientation(exif.bytes, exif.size);
    return profile.size ? raster_set_profile(raster, profile.bytes, profile.size, error) : SIDEEYE_OK;
}

SideeyeStatus decode_webp(Bytes file, Raster *raster, SideeyeError *error) {
    WebPDecoderConfig config;
    VP8StatusCode code = WebPInitDecoderConfig(&config) ? WebPGetFeatures(file.data, file.size, &config.input)
                                                        : VP8_STATUS_INVALID_PARAM;
    if (code)
        return refuse(code, error);
    if (config.input.has_animation)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "animated WebP is not supported: save one frame as PNG or JPEG");
    SideeyeStatus status = raster_allocate(raster, config.input.width, config.input.height,
                                           config.input.has_alpha ? LAYOUT_RGBA : LAYOUT_RGB, error);
    if (status)
        return status;
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){raster->pixels, raster->width * (int)raster_pixel_bytes(raster),
                                            raster_pixel_count(raster) * raster_pixel_bytes(raster)};
    code = WebPDecode(file.data, file.size, &config);
    return code ? refuse(code, error) : read_metadata(file, raster, error);
}
