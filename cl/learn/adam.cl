/* Each team takes whole cache lines in turn. */
kernel void adam_sum_squares(const global float *gradients, int count, float scale,
                             global float *partial_sums) {
    JOIN_TEAM(team, ADAM_TEAM);
    int item = linear_id() / team.size;
    float sum = 0;
    for (int first = item * CHANNEL_BLOCK; first < count; first += ADAM_PARTIAL_SUMS * CHANNEL_BLOCK)
        for (int i = first + team.member; i < first + CHANNEL_BLOCK && i < count; i += team.size)
            sum += (scale * gradients[i]) * (scale * gradients[i]);
    sum = team_sum(team, sum).s0;
    if (item < ADAM_PARTIAL_SUMS && team.member == 0)
        partial_sums[item] = sum;
}

/* One work-item. */
kernel void adam_begin_step(AdamSettings settings, const global float *partial_sums,
                            global AdamState *state) {
    float sum = 0;
    for (int i = 0; i < ADAM_PARTIAL_SUMS; i++)
        sum += partial_sums[i];
    state->gradient_norm = sqrt(sum);
    state->steps += isfinite(sum) ? 1 : 0;
    state->first_correction = 1 / (1 - pow(settings.beta1, (float)state->steps));
    state->second_correction = 1 / (1 - pow(settings.beta2, (float)state->steps));
}

kernel void adam_update(AdamSettings settings, const global AdamState *state, const global float *gradients,
                        global float *first_moments, global float *second_moments, global float *parameters,
                        int count) {
    int i = linear_id();
    float norm = state->gradient_norm;
    if (i >= count || !isfinite(norm))
        return;
    float gradient =
        gradients[i] * settings.gradient_scale * (norm > settings.max_norm ? settings.max_norm / norm : 1);
    float first = settings.beta1 * first_moments[i] + (1 - settings.beta1) * gradient;
    float second = settings.beta2 * second_moments[i] + (1 - settings.beta2) * gradient * gradient;
    first_moments[i] = first;
    second_moments[i] = second;
    parameters[i] -= settings.learning_rate * first * state->first_correction /
                     (sqrt(second * state->second_correction) + settings.epsilon);
}
