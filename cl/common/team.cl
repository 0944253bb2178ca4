/* A long loop that is one work-item's on a CPU is shared by a team of neighbours on a GPU, which needs far
 * more work-items. The host multiplies the first dimension of the launch by team_size().
 *
 *     JOIN_TEAM(team, 8);
 *     int row = linear_id() / team.size;
 *     for (int i = team.member; i < length; i += team.size)
 *         sum += ...;
 *     sum = team_sum(team, sum);
 *
 * All of a work-group must reach each team_sum or team_least together, so idle teams may not return early.
 */

#if GPU_SHAPE

typedef struct {
    int size, member;
    local float16 *own;
} Team;

/* The size is a power of two, up to 32. */
#define JOIN_TEAM(team, size)                                                                                \
    local float16 team_room[TEAM_GROUP];                                                                     \
    const Team team = {size, get_local_id(0) % size,                                                         \
                       team_room + get_local_id(1) * get_local_size(0) + get_local_id(0)}

INLINED float16 team_reduce(Team team, float16 value, bool is_sum) {
    *team.own = value;
    for (int reach = team.size / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team.member < reach) {
            float16 own = team.own[0], other = team.own[reach];
            *team.own = is_sum ? own + other : other.s0 < own.s0 ? other : own;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = team.own[-team.member];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

#else

typedef struct {
    int size, member;
} Team;

#define JOIN_TEAM(team, size) const Team team = {1, 0}

INLINED float16 team_reduce(Team team, float16 value, bool is_sum) {
    return value;
}

#endif

INLINED float16 team_sum(Team team, float16 value) {
    return team_reduce(team, value, true);
}

/* The value whose first component is least. */
INLINED float16 team_least(Team team, float16 value) {
    return team_reduce(team, value, false);
}
