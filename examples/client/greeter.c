// Logs in, says hello, and leaves once it has heard itself: greeter URL

#include <stdio.h>

#include <orrery/client/c_api.h>

static orrery_client* client;

static void greet(void* user) {
    (void)user;
    orrery_value* text = orrery_new_text("hello from C");
    if (!orrery_client_call_cell(client, 0, "say", orrery_new_list(1, &text), NULL)) puts(orrery_last_error());
}

static void hear(void* user, const orrery_entity* entity, const char* method, const orrery_value* args) {
    (void)user;
    printf("%s.%s: %s\n", orrery_entity_type(entity), method, orrery_value_bytes(orrery_value_item(args, 0)));
    orrery_client_leave(client);
}

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const orrery_hooks hooks = {.on_place = greet, .on_call = hear};
    client = orrery_client_connect(argv[1], "carol", "her password", NULL, &hooks);
    while (client != NULL && orrery_client_run(client, 0.1)) {
    }
    puts(orrery_last_error());
    orrery_client_free(client);
    return 0;
}
