/* The devices that share a batch. Each serves one thread at a time. */
#ifndef SIDEEYE_CLI_BATCH_POOL_H
#define SIDEEYE_CLI_BATCH_POOL_H

#include "tool/values.h"

#include <pthread.h>

typedef enum { MEMBER_OPENING, MEMBER_FREE, MEMBER_TAKEN, MEMBER_RETIRED } MemberState;

typedef struct {
    int number; /* as --device takes it */
    MemberState state;
    SideeyeContext *context;
    SideeyeModel *model; /* opened by whoever first takes the device, and closed with the pool */
    size_t pictures;     /* that it has made */
} Member;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Member members[MAX_DEVICES];
    int count;
} Pool;

/* A set of members, a bit each. */
typedef uint64_t Members;

/* Settles which devices there will be, or reports why it cannot. Nothing is opened yet. */
Exit pool_create(const DeviceChoice *choice, Pool *pool);

/* Opens them, while other threads may already wait. It goes on without a device that fails, and fails itself
 * if none is left, or a number is wrong. */
Exit pool_open(Pool *pool, SideeyeSettings settings);

/* Lets the waiting threads go, whatever came of opening. */
void pool_start(Pool *pool);
void pool_close(Pool *pool);

/* Waits for a device that is not among `tried`, and adds it. Returns NULL if there is none. */
Member *pool_take(Pool *pool, Members *tried);
void pool_return(Pool *pool, Member *member, bool made_a_picture);

/* Takes a device that has failed out of use, and reports it. */
void pool_retire(Pool *pool, Member *member, const SideeyeError *error);

/* Whether every device has failed. */
bool pool_is_spent(Pool *pool);

/* Each device's share, if there are several. */
void pool_summarise(const Pool *pool);

#endif
