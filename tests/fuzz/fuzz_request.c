/* What a client sends to the server, over a pair of sockets within this process. Two pictures are there
 * already, and a stand-in for the engine leaves each view as its picture is. */
#include "support.h"
#include "web/dispatch.h"

#include <math.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SIDE_PX = 48, MAX_VIEW_PIXELS = 1 << 15, MAX_VIEWS = 8, MAX_TURNS = 16, BLOCK_BYTES = 1 << 16 };

static const Key VISITOR = {"00000000000000000000000000000000"};
static int views;
static uint8_t next_key;

/* The pictures' ids are 0101..., 0202... and so on, so that the seeds can name them. */
int getentropy(void *buffer, size_t length) { // NOLINT: the C library names its parameters otherwise
    memset(buffer, ++next_key, length);
    return 0;
}

SideeyeStatus engine_run(Engine *engine, const Task *task, SideeyeError *error) {
    (void)engine;
    REQUIRE(!isnan(task->view.x) && !isnan(task->view.y) && !isnan(task->view.fovea_px));
    if (++views <= MAX_VIEWS && task->picture->width * task->picture->height <= MAX_VIEW_PIXELS)
        return task->keep(task->user, task->picture, "{}", error);
    *error = (SideeyeError){SIDEEYE_ERROR_LIMIT, "enough"};
    return error->status;
}

static void add_picture(Uploads *uploads, int density) {
    Upload upload = {.visitor = VISITOR, .name = "a.png", .info.density = density};
    REQUIRE(!sideeye_image_create(SIDE_PX, SIDE_PX, &upload.image, NULL));
    for (int i = 0; i < SIDE_PX * SIDE_PX * 3; i++)
        upload.image.pixels[i] = (uint8_t)(i * i / 7);
    REQUIRE(!uploads_add(uploads, &upload, NULL));
}

static void converse(Site *site, Bytes input) {
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_NO_LISTEN_SOCKET | MHD_USE_SUPPRESS_DATE_NO_CLOCK, 0, NULL, NULL, dispatch_request, site,
        MHD_OPTION_NOTIFY_COMPLETED, dispatch_ended, site, MHD_OPTION_END);
    int ends[2] = {-1, -1};
    REQUIRE(daemon && socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    const struct sockaddr client = {.sa_family = AF_UNIX};
    REQUIRE(MHD_add_connection(daemon, ends[1], &client, sizeof client) == MHD_YES);
    REQUIRE(write(ends[0], input.data, input.size) >= 0);
    static char reply[BLOCK_BYTES];
    for (int turn = 0; turn < MAX_TURNS && read(ends[0], reply, sizeof reply) != 0; turn++)
        MHD_run(daemon);
    MHD_stop_daemon(daemon);
    close(ends[0]);
}

void fuzz(Bytes input) {
    views = next_key = 0;
    Site site = {.host_name = "studio",
                 .uploads.lock = PTHREAD_MUTEX_INITIALIZER,
                 .codec_lock = PTHREAD_MUTEX_INITIALIZER};
    add_picture(&site.uploads, 1);
    add_picture(&site.uploads, 2);
    converse(&site, input);
    REQUIRE(site.arriving_bytes == 0 && site.studies == 0);
    for (Upload *slot = site.uploads.slots; slot < site.uploads.slots + MAX_UPLOADS; slot++) {
        REQUIRE(slot->borrowers == 0);
        sideeye_image_free(&slot->image);
    }
}
