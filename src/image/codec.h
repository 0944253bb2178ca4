/* The file formats. Messages give the cause alone; the caller names the file. */
#ifndef SIDEEYE_IMAGE_CODEC_H
#define SIDEEYE_IMAGE_CODEC_H

#include "image/raster.h"

#include <stdio.h>

/* Fills an empty raster, which the caller frees even after a failure. */
typedef SideeyeStatus Decoder(Bytes file, Raster *raster, SideeyeError *error);
typedef SideeyeStatus Encoder(const SideeyeImage *image, const SideeyeMetadata *metadata, FILE *stream,
                              SideeyeError *error);

/* Picks the decoder by the file's first bytes, or says what kind of file it is instead. */
Decoder decode_any;

/* The one that decode_any picks, or NULL. */
Decoder *decoder_of(Bytes file);

Decoder decode_png, decode_jpeg, decode_webp;
Encoder encode_png, encode_jpeg;

#endif
