#include "cli/commands.h"
#include "cli/render/settings.h"
#include "tool/values.h"
#include "web/server.h"

enum { DEFAULT_PORT = 8449, MAX_PORT = 65535 };

static Exit run(char **arguments) {
    ServerOptions server = {.address = "127.0.0.1", .port = DEFAULT_PORT};
    DeviceOptions device = device_options(&server.settings);
    const Option options[] = {
        {"port", "N", &integer_value, &server.port, "0 takes any that is free", .high = MAX_PORT},
        {"listen", "ADDRESS", &text_value, &server.address,
         .help = "a numeric address; 0.0.0.0 lets in all who can reach it"},
        {"host-name", "NAME", &text_value, &server.host_name,
         .help = "a name that visitors may use, besides localhost and the address"},
        {0},
    };
    Operands operands;
    if (!options_parse(&serve_command, (const Option *[]){options, device.table, NULL}, arguments, &operands))
        return operands.status;
#ifdef SIDEEYE_HAS_SERVER
    return server_run(&server);
#else
    return report_exit(EXIT_FAILED,
                       "this build has no web server: install libmicrohttpd-dev and build again. "
                       "`" PROGRAM " grid` makes a page without one");
#endif
}

const Command serve_command = {
    .name = "serve",
    .summary = "Run the tool for designers, in a browser",
    .synopsis = "[OPTIONS]",
    .details = "It prints the address to open, and runs until Ctrl-C. Pictures stay in memory.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " serve\n"
               "  " PROGRAM " serve --listen 0.0.0.0 --host-name studio.local\n",
    .run = run,
};
