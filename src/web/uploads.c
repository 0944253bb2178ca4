#include "web/uploads.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/pixels.h"

#include <stdio.h>
#include <string.h>
#include <sys/random.h>

enum { MB = 1 << 20, IDLE_SECONDS = 120, EXPIRY_SECONDS = 30 * 60 };

static size_t bytes_of(const Upload *upload) {
    return RGB_BYTES * (size_t)upload->image.width * (size_t)upload->image.height;
}

static void drop(Upload *upload) {
    sideeye_image_free(&upload->image);
    *upload = (Upload){0};
}

/* Its time does not tell how many digits are right. */
static bool is_key(const Key *key, const char *digits) {
    if (strlen(digits) != KEY_DIGITS)
        return false;
    int difference = 0;
    for (int i = 0; i < KEY_DIGITS; i++)
        difference |= key->digits[i] ^ digits[i];
    return !difference;
}

static bool belongs_to(const Upload *upload, const Key *visitor) {
    return upload->image.pixels && !upload->is_removed && is_key(&upload->visitor, visitor->digits);
}

static bool drop_idlest(Uploads *uploads, double idle_seconds) {
    Upload *idlest = NULL;
    for (Upload *slot = uploads->slots; slot < uploads->slots + MAX_UPLOADS; slot++)
        if (slot->image.pixels && !slot->borrowers && (!idlest || slot->last_used < idlest->last_used))
            idlest = slot;
    if (!idlest || clock_seconds() - idlest->last_used < idle_seconds)
        return false;
    drop(idlest);
    return true;
}

static Upload *slot_with_room(Uploads *uploads, size_t bytes) {
    Upload *free_slot = NULL;
    for (Upload *slot = uploads->slots; slot < uploads->slots + MAX_UPLOADS; slot++) {
        bytes += bytes_of(slot);
        free_slot = slot->image.pixels ? free_slot : slot;
    }
    return bytes <= (size_t)MAX_STORED_MB * MB ? free_slot : NULL;
}

static SideeyeStatus store(Uploads *uploads, const Upload *upload, SideeyeError *error) {
    int own = 0;
    for (int i = 0; i < MAX_UPLOADS; i++)
        own += belongs_to(&uploads->slots[i], &upload->visitor);
    if (own >= MAX_VISITOR_UPLOADS)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "a visitor may have %d pictures open: remove one first",
                         MAX_VISITOR_UPLOADS);
    Upload *slot = NULL;
    while (!(slot = slot_with_room(uploads, bytes_of(upload))))
        if (!drop_idlest(uploads, IDLE_SECONDS))
            return error_set(
                error, SIDEEYE_ERROR_LIMIT,
                "the server is full, at %d pictures or %d MB: remove one, or try again in two minutes",
                MAX_UPLOADS, MAX_STORED_MB);
    *slot = *upload;
    slot->last_used = clock_seconds();
    return SIDEEYE_OK;
}

static SideeyeStatus make_key(Key *key, SideeyeError *error) {
    uint8_t bytes[KEY_DIGITS / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return error_set(error, SIDEEYE_ERROR_FILE, "the system gave no random numbers");
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(key->digits + 2 * i, 3, "%02x", bytes[i]);
    return SIDEEYE_OK;
}

SideeyeStatus uploads_add(Uploads *uploads, Upload *upload, SideeyeError *error) {
    SideeyeStatus status = make_key(&upload->id, error);
    pthread_mutex_lock(&uploads->lock);
    status = status ? status : store(uploads, upload, error);
    pthread_mutex_unlock(&uploads->lock);
    if (status)
        sideeye_image_free(&upload->image);
    return status;
}

Upload *uploads_borrow(Uploads *uploads, const Key *visitor, const char *id) {
    Upload *found = NULL;
    pthread_mutex_lock(&uploads->lock);
    for (Upload *slot = uploads->slots; slot < uploads->slots + MAX_UPLOADS; slot++)
        if (belongs_to(slot, visitor) && is_key(&slot->id, id))
            found = slot;
    if (found)
        found->borrowers++;
    pthread_mutex_unlock(&uploads->lock);
    return found;
}

void uploads_return(Uploads *uploads, Upload *upload, bool and_remove) {
    pthread_mutex_lock(&uploads->lock);
    upload->last_used = clock_seconds();
    upload->is_removed |= and_remove;
    if (--upload->borrowers == 0 && upload->is_removed)
        drop(upload);
    pthread_mutex_unlock(&uploads->lock);
}

void uploads_expire(Uploads *uploads) {
    pthread_mutex_lock(&uploads->lock);
    while (drop_idlest(uploads, EXPIRY_SECONDS))
        continue;
    pthread_mutex_unlock(&uploads->lock);
}
