#include "cli/batch/pool.h"

#include <string.h>

static void add_member(Pool *pool, int number) {
    pool->members[pool->count++] = (Member){.number = number};
}

/* Beside GPUs, the CPU is better spent on decoding and encoding for them. */
static Exit add_all(Pool *pool) {
    SideeyeDeviceInfo devices[MAX_DEVICES];
    SideeyeError error;
    int count = 0;
    if (sideeye_list_devices(devices, MAX_DEVICES, &count, &error))
        return report_error(&error);
    bool has_gpu = false;
    for (int i = 0; i < count; i++)
        has_gpu |= devices[i].is_gpu;
    for (int i = 0; i < count; i++)
        if (devices[i].is_gpu == has_gpu)
            add_member(pool, i);
    return EXIT_DONE;
}

Exit pool_create(const DeviceChoice *choice, Pool *pool) {
    *pool = (Pool){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (choice->is_all)
        return add_all(pool);
    for (int i = 0; i < choice->count; i++)
        add_member(pool, choice->numbers[i]);
    if (!choice->count)
        add_member(pool, SIDEEYE_DEFAULT_DEVICE);
    return EXIT_DONE;
}

static bool is_any_left(const Pool *pool, Members tried) {
    for (int i = 0; i < pool->count; i++)
        if (pool->members[i].state != MEMBER_RETIRED && !(tried >> i & 1))
            return true;
    return false;
}

bool pool_is_spent(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    bool is_spent = !is_any_left(pool, 0);
    pthread_mutex_unlock(&pool->lock);
    return is_spent;
}

void pool_retire(Pool *pool, Member *member, const SideeyeError *error) {
    pthread_mutex_lock(&pool->lock);
    member->state = MEMBER_RETIRED;
    if (pool->count == 1)
        report_error(error);
    else
        report("device %d failed%s: %s", member->number,
               is_any_left(pool, 0) ? ", and the others take over" : "", error->message);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void warn_if_unlike(const Pool *pool) {
    const SideeyeDeviceInfo *first = NULL;
    for (const Member *member = pool->members; member < pool->members + pool->count; member++) {
        if (!member->context)
            continue;
        const SideeyeDeviceInfo *device = sideeye_device(member->context);
        first = first ? first : device;
        if (strcmp(device->name, first->name) != 0 || strcmp(device->driver, first->driver) != 0) {
            report("the devices are not alike, so another run may not give the same bytes");
            return;
        }
    }
}

Exit pool_open(Pool *pool, SideeyeSettings settings) {
    for (Member *member = pool->members; member < pool->members + pool->count; member++) {
        SideeyeError error;
        settings.device = member->number;
        SideeyeStatus status = sideeye_open(&settings, &member->context, &error);
        if (status == SIDEEYE_ERROR_ARGUMENT)
            return report_error(&error);
        if (status)
            pool_retire(pool, member, &error);
    }
    warn_if_unlike(pool);
    return pool_is_spent(pool) ? EXIT_FAILED : EXIT_DONE;
}

void pool_start(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    for (Member *member = pool->members; member < pool->members + pool->count; member++)
        member->state = member->context ? MEMBER_FREE : MEMBER_RETIRED;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void pool_close(Pool *pool) {
    for (Member *member = pool->members; member < pool->members + pool->count; member++) {
        sideeye_model_close(&member->model);
        sideeye_close(&member->context);
    }
}

/* Devices make their first pictures one after another. So like devices compile only once, and CLBlast, whose
 * cache of programs was not safe from threads before 1.6.1, never compiles twice at a time. */
static Member *least_used_of_the_free(Pool *pool, Members tried) {
    bool one_is_starting = false;
    for (int i = 0; i < pool->count; i++)
        one_is_starting |= pool->members[i].state == MEMBER_TAKEN && !pool->members[i].pictures;
    Member *best = NULL;
    for (int i = 0; i < pool->count; i++) {
        Member *member = &pool->members[i];
        if (member->state == MEMBER_FREE && !(tried >> i & 1) && (member->pictures || !one_is_starting) &&
            (!best || member->pictures < best->pictures))
            best = member;
    }
    return best;
}

Member *pool_take(Pool *pool, Members *tried) {
    pthread_mutex_lock(&pool->lock);
    Member *member = least_used_of_the_free(pool, *tried);
    while (!member && is_any_left(pool, *tried)) {
        pthread_cond_wait(&pool->changed, &pool->lock);
        member = least_used_of_the_free(pool, *tried);
    }
    if (member) {
        member->state = MEMBER_TAKEN;
        *tried |= (Members)1 << (member - pool->members);
    }
    pthread_mutex_unlock(&pool->lock);
    return member;
}

void pool_return(Pool *pool, Member *member, bool made_a_picture) {
    pthread_mutex_lock(&pool->lock);
    member->state = MEMBER_FREE;
    member->pictures += made_a_picture;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void pool_summarise(const Pool *pool) {
    for (const Member *member = pool->members; pool->count > 1 && member < pool->members + pool->count;
         member++)
        if (member->pictures)
            report("device %d (%s) made %zu picture%s", member->number, sideeye_device(member->context)->name,
                   member->pictures, plural(member->pictures));
}
