#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/listing.h"
#include "cli/memory.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "cli/settings.h"
#include "cli/values.h"

#include <limits.h>
#include <stdlib.h>

/* Until a step is done there is nothing to save, and a signal ends the program at once. From then on the hold
 * is never released: a signal only stops the training, which writes a checkpoint. */
static bool on_step(void *user, const SideeyeTrainingProgress *now) {
    Progress *progress = user;
    if (!progress->last_step)
        interrupt_hold();
    progress_show(progress, now);
    return !interrupt_is_pending();
}

static Exit train(const SideeyeSettings *settings, SideeyeTraining training) {
    char *checkpoint = text_format("%s.checkpoint", training.weights_path);
    Progress progress = {0};
    training.checkpoint_path = checkpoint;
    training.progress = on_step;
    training.user = &progress;
    SideeyeContext *context = NULL;
    SideeyeError error;
    SideeyeStatus status = sideeye_open(settings, &context, &error);
    if (!status)
        status = sideeye_train(context, &training, &error);
    sideeye_close(&context);
    free(checkpoint);
    if (status == SIDEEYE_STOPPED)
        return report_exit(
            EXIT_FAILED,
            "stopped after step %d and saved %s.checkpoint; to go on, run the same command with "
            "--resume",
            progress.last_step, training.weights_path);
    return status ? report_error(&error) : report_exit(EXIT_DONE, "wrote %s", training.weights_path);
}

static Exit train_on_folder(const char *folder, const SideeyeSettings *settings, SideeyeTraining training) {
    Listing listing = list_pictures(folder, NULL);
    training.pictures = (const char *const *)listing.paths;
    training.picture_count = (int)listing.count;
    Exit status = EXIT_FAILED;
    if (listing.count && listing.is_complete) {
        report("found %zu picture%s in %s", listing.count, plural(listing.count), folder);
        status = train(settings, training);
    }
    listing_free(&listing);
    return status;
}

static Exit run(char **arguments) {
    SideeyeSettings settings;
    DeviceOptions device = device_options(&settings);
    SideeyeTraining training = sideeye_default_training();
    const Option options[] = {
        {"output", "WEIGHTS", &text_value, &training.weights_path, "the safetensors file to write",
         .letter = 'o'},
        {"steps", "N", &integer_value, &training.steps, "optimiser steps in all", .low = 1, .high = INT_MAX},
        {"batch", "N", &integer_value, &training.batch, "crops a step", .low = 1, .high = INT_MAX},
        {"crop", "PX", &integer_value, &training.crop_px, "the side of a crop, a multiple of 32", .low = 1,
         .high = SIDEEYE_MAX_SIDE},
        {"learning-rate", "R", &number_value, &training.learning_rate, "the peak learning rate", .high = 1},
        {"seed", "N", &seed_value, &training.seed, .help = "for the first weights and the crops"},
        {"checkpoint-steps", "N", &integer_value, &training.checkpoint_steps, "steps between checkpoints",
         .low = 1, .high = INT_MAX},
        {"resume", NULL, &flag_value, &training.resume, .help = "go on from WEIGHTS.checkpoint"},
        {0},
    };
    Operands folder;
    if (!options_parse(&train_command, (const Option *[]){options, device.table, NULL}, arguments, &folder))
        return folder.status;
    if (!training.weights_path)
        return usage_error(&train_command, "say where the weights go, with -o WEIGHTS");
    SideeyeFormat format;
    if (path_format(training.weights_path, &format))
        return usage_error(&train_command, "%s is named as a picture; use .safetensors",
                           training.weights_path);
    Exit status = path_check_file(training.weights_path);
    return status ? status : train_on_folder(folder.items[0], &settings, training);
}

const Command train_command = {
    .name = "train",
    .summary = "Train the network of the fast model on a folder of pictures",
    .synopsis = "FOLDER -o WEIGHTS [OPTIONS]",
    .details = "Subfolders count too, and one picture in twenty is held out. Ctrl-C saves a checkpoint.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " train photos/ -o mine.safetensors\n"
               "  " PROGRAM " train photos/ -o mine.safetensors --resume\n"
               "  " PROGRAM " foveate photo.jpg --model mine.safetensors -o glance.png\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
