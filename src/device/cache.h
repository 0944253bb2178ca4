/* Checksummed files under $XDG_CACHE_HOME/sideeye-cl, kept apart for each device and driver.
 * A cache that is missing, damaged or read-only costs time and nothing else. */
#ifndef SIDEEYE_DEVICE_CACHE_H
#define SIDEEYE_DEVICE_CACHE_H

#include "base/file.h"
#include "device/device.h"

/* False, with empty contents, unless the entry is there and whole. The caller frees `contents->data`. */
bool cache_read(const Device *device, const char *entry, Bytes *contents);

/* Returns whether the entry was stored. */
bool cache_write(const Device *device, const char *entry, Bytes contents);

#endif
