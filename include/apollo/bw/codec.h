#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <apollo/bw/data_type.h>

/// The one encoding of values, for mail, the database and clients. docs/game-definitions.md describes the bytes.
namespace apollo::bw {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");

/// Who is at the other end. To a client, mailboxes and pickles inside PYTHON values go as None. From one they are
/// refused, as are floats that are not finite.
enum class Peer : std::uint8_t { Server, Client };

/// Appends to a string.
class ByteWriter {
public:
    explicit ByteWriter(std::string& out, Peer peer = Peer::Server) : out_(&out), peer_(peer) {}

    template <class T>
        requires std::is_trivially_copyable_v<T>
    void write(const T& plain) {
        out_->append(reinterpret_cast<const char*>(&plain), sizeof plain);
    }
    /// Seven bits a byte, lowest first; the top bit says that more follow.
    void writeCount(std::uint64_t count) {
        for (; count >= 0x80; count >>= 7) out_->push_back(static_cast<char>(count | 0x80));
        out_->push_back(static_cast<char>(count));
    }
    void writeBytes(std::string_view bytes) { out_->append(bytes); }
    /// A count, then the bytes.
    void writeString(std::string_view bytes) {
        writeCount(bytes.size());
        out_->append(bytes);
    }

    [[nodiscard]] Peer peer() const { return peer_; }

private:
    std::string* out_;
    Peer peer_;
};

/// Reads bytes that it borrows. Whatever they are, it throws GameError rather than read past their end, and one reader
/// makes at most kMaxParts values.
class ByteReader {
public:
    /// The mailboxes that it reads belong to `server`.
    explicit ByteReader(std::string_view bytes, Peer peer = Peer::Server, Server* server = nullptr)
        : rest_(bytes), server_(server), peer_(peer) {}

    template <class T>
        requires std::is_trivially_copyable_v<T>
    T read() {
        T plain;
        const std::string_view bytes = readBytes(sizeof plain);
        std::memcpy(&plain, bytes.data(), bytes.size());
        return plain;
    }
    std::string_view readBytes(std::size_t size) {
        if (size > rest_.size()) [[unlikely]]
            refuseEnd();
        const std::string_view bytes = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return bytes;
    }
    std::uint64_t readCount();
    std::string_view readString() { return readBytes(readCount()); }

    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] bool atEnd() const { return rest_.empty(); }
    [[nodiscard]] Peer peer() const { return peer_; }
    [[nodiscard]] Server* server() const { return server_; }

    /// Counts values that are about to be made against kMaxParts.
    void spend(std::uint64_t parts);

private:
    [[noreturn]] static void refuseEnd();

    std::string_view rest_;
    Server* server_;
    std::uint32_t partsLeft_ = kMaxParts;
    Peer peer_;
};

/// Takes what DataType::checked() takes. If it throws, some bytes may have been written.
void encode(const DataType& type, const Value& value, ByteWriter& out);
[[nodiscard]] Value decode(const DataType& type, ByteReader& in);

/// A call's arguments or results, one after another. A message names the one that does not fit.
void encodeAll(std::span<const Field> fields, std::span<const Value> values, ByteWriter& out);
[[nodiscard]] List decodeAll(std::span<const Field> fields, ByteReader& in);

/// A value of any kind, which says its own: the encoding of PYTHON.
void encodeAny(const Value& value, ByteWriter& out);
[[nodiscard]] std::string encodedAny(const Value& value);
[[nodiscard]] Value decodeAny(ByteReader& in);

}  // namespace apollo::bw
