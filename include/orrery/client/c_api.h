#pragma once

/// The game client for C, and for the languages that call it. It is orrery::client::Client with a Network of its own.
/// A call that fails gives false or NULL, and orrery_last_error() says why. Use a client from one thread at a time.

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct orrery_client orrery_client;
/// Lent until the hook returns, or the next orrery_client_run().
typedef struct orrery_entity orrery_entity;
/// A const one is lent likewise.
typedef struct orrery_value orrery_value;

/// A position in metres with y up, or (roll, pitch, yaw) in radians.
typedef struct orrery_vector {
    float x, y, z;
} orrery_vector;

/// Any may be NULL. They are called from orrery_client_run(), and may call anything but that and orrery_client_free().
typedef struct orrery_hooks {
    void* user;
    void (*on_player)(void* user);
    void (*on_place)(void* user);
    void (*on_enter)(void* user, const orrery_entity* entity);
    void (*on_leave)(void* user, const orrery_entity* entity);
    void (*on_change)(void* user, const orrery_entity* entity, const char* property);
    void (*on_call)(void* user, const orrery_entity* entity, const char* method, const orrery_value* args);
    /// Of a method with ReturnValues, with the `tag` of its call: a list of them, or else NULL and the error's name.
    void (*on_answer)(void* user, void* tag, const orrery_value* values, const char* error);
    void (*on_tick)(void* user, uint64_t tick);
    /// `farewell` is such as "bad login".
    void (*on_end)(void* user, const char* farewell, const char* text);
} orrery_hooks;

/// Of this thread's last call that failed.
const char* orrery_last_error(void);

/// `trusted` is a PEM file of certificates, or NULL for the system's.
orrery_client* orrery_client_connect(const char* url, const char* name, const char* password, const char* trusted,
                                     const orrery_hooks* hooks);
/// Sends, receives and calls hooks for so long; with 0, without waiting. False once the connection has ended.
bool orrery_client_run(orrery_client* client, double seconds);
/// Ends the session; run the client on to deliver what it has asked so far.
void orrery_client_leave(orrery_client* client);
void orrery_client_free(orrery_client* client);

/// NULL until the login has succeeded.
const orrery_entity* orrery_client_player(const orrery_client* client);
/// 0 while the player has no cell part.
uint32_t orrery_client_space(const orrery_client* client);
/// Those in view, from 0 until it gives NULL.
const orrery_entity* orrery_client_entity(const orrery_client* client, size_t index);
const orrery_entity* orrery_client_find(const orrery_client* client, uint64_t id);
/// From the player, round the world if that is shorter.
orrery_vector orrery_client_way_to(const orrery_client* client, orrery_vector position);

/// In these, `id` 0 is the player. A call frees `args`: a list, or NULL for none.
bool orrery_client_move(orrery_client* client, uint64_t id, orrery_vector position, orrery_vector direction);
bool orrery_client_call_base(orrery_client* client, const char* method, orrery_value* args, void* tag);
bool orrery_client_call_cell(orrery_client* client, uint64_t id, const char* method, orrery_value* args, void* tag);

uint64_t orrery_entity_id(const orrery_entity* entity);
const char* orrery_entity_type(const orrery_entity* entity);
orrery_vector orrery_entity_position(const orrery_entity* entity);
orrery_vector orrery_entity_direction(const orrery_entity* entity);
/// NULL if it has not been sent.
const orrery_value* orrery_entity_get(const orrery_entity* entity, const char* property);

typedef enum orrery_kind {
    ORRERY_NONE,
    ORRERY_INT,
    ORRERY_FLOAT,
    ORRERY_TEXT,
    ORRERY_BLOB,
    ORRERY_VECTOR,
    ORRERY_LIST,
    ORRERY_DICT
} orrery_kind;

/// Reading NULL, or a value as another kind, gives 0 or NULL.
orrery_kind orrery_value_kind(const orrery_value* value);
/// A UINT64 gives its bits.
int64_t orrery_value_int(const orrery_value* value);
/// Of any number.
double orrery_value_float(const orrery_value* value);
/// Of a text or a blob. A zero byte follows them.
const char* orrery_value_bytes(const orrery_value* value);
const float* orrery_value_floats(const orrery_value* value);
/// Its bytes, floats, items or entries.
size_t orrery_value_size(const orrery_value* value);
/// A list's item, or the value of a dict's entry.
const orrery_value* orrery_value_item(const orrery_value* value, size_t index);
const orrery_value* orrery_value_key(const orrery_value* value, size_t index);
const orrery_value* orrery_value_field(const orrery_value* value, const char* name);

/// Arguments. A vector is given as a list of numbers.
orrery_value* orrery_new_none(void);
orrery_value* orrery_new_int(int64_t number);
orrery_value* orrery_new_uint(uint64_t number);
orrery_value* orrery_new_float(double number);
orrery_value* orrery_new_text(const char* text);
orrery_value* orrery_new_blob(const void* bytes, size_t size);
/// These two free what they are given. A dict's `parts` are a key and a value for each of `count` entries.
orrery_value* orrery_new_list(size_t count, orrery_value* const* items);
orrery_value* orrery_new_dict(size_t count, orrery_value* const* parts);
void orrery_value_free(orrery_value* value);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)
