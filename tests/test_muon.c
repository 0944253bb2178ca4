#include "base/numbers.h"
#include "nn/muon.h"
#include "support.h"
#include "support_nn.h"

#include <math.h>
#include <string.h>

enum { MOST_VALUES = 400 };

/* A value of one of the orthonormal cosines of this length. */
static double cosine(int frequency, int place, int length) {
    return sqrt((frequency ? 2.0 : 1.0) / length) * cos(M_PI * frequency * (place + 0.5) / length);
}

static double outer_product(int left, int right, int index, int rows, int columns) {
    return cosine(left, index / columns, rows) * cosine(right, index % columns, columns);
}

START_TEST(singular_values_come_near_one_and_their_vectors_stay) {
    static const int SHAPES[][2] = {{7, 45}, {19, 6}, {1, 9}, {12, 12}};
    Random random = random_stream(1, 0);
    for (int shape = 0; shape < COUNT_OF(SHAPES); shape++) {
        int rows = SHAPES[shape][0];
        int columns = SHAPES[shape][1];
        int rank = min_int(rows, columns);
        float matrix[MOST_VALUES] = {0};
        for (int k = 0; k < rank; k++) {
            double singular_value = pow(10, random_between(&random, -5, -3));
            for (int i = 0; i < rows * columns; i++)
                matrix[i] += (float)(singular_value * outer_product(k, k, i, rows, columns));
        }
        muon_orthogonalise(usual_device(), matrix, (size_t)rows, (size_t)columns);
        for (int pair = 0; pair < rows * columns; pair++) {
            double share = 0;
            for (int i = 0; i < rows * columns; i++)
                share += matrix[i] * outer_product(pair / columns, pair % columns, i, rows, columns);
            bool is_singular = pair / columns == pair % columns;
            ck_assert_double_eq_tol(share, is_singular, is_singular ? 0.35 : 0.02);
        }
    }
}

START_TEST(a_step_opposes_each_gradient_whatever_its_size_unless_it_is_not_finite) {
    const float rate = 0.01F;
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 3);
    Weights start = sample_weights(&SAMPLE_ARCHITECTURE, 3);
    Weights slopes = sample_weights(&SAMPLE_ARCHITECTURE, 4);
    size_t bytes = weights.graph.parameter_count * sizeof(float);
    Network *network = network_open(usual_device(), &weights);
    Adam adam = adam_create(usual_device(), network);
    buffer_write(usual_device(), network_gradients(network), slopes.parameters, bytes);
    muon_step(&adam, &weights, rate, 1e-4F, INFINITY);
    network_save(network, &weights);
    for (const Node *node = weights.graph.nodes; node < weights.graph.nodes + weights.graph.layer_count;
         node++) {
        double along = 0;
        double squares = 0;
        for (size_t i = node->weight.start; i < node->weight.start + node->weight.count; i++) {
            along += (weights.parameters[i] - start.parameters[i]) * slopes.parameters[i];
            squares +=
                pow((weights.parameters[i] - start.parameters[i]) / rate, 2) / (double)node->weight.count;
        }
        ck_assert(!node->weight.count || (along < 0 && fabs(sqrt(squares) - 0.2) < 0.07));
    }
    muon_step(&adam, &start, rate, NAN, INFINITY);
    network_save(network, &start);
    ck_assert_mem_eq(start.parameters, weights.parameters, bytes);
    assert_device_ok(usual_device());
    adam_release(&adam);
    network_close(&network);
    weights_free(&weights);
    weights_free(&start);
    weights_free(&slopes);
}

Suite *test_suite(void) {
    return suite_of("muon",
                    (const TTest *[]){singular_values_come_near_one_and_their_vectors_stay,
                                      a_step_opposes_each_gradient_whatever_its_size_unless_it_is_not_finite,
                                      NULL});
}
