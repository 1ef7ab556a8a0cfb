#include <orrery/engine/archive_file.h>

#include <gmock/gmock.h>

#include <cstring>
#include <system_error>

#include "engine/archive_format.h"
#include "support/damage.h"
#include "support/scratch.h"

namespace orrery {
namespace {

using scratch::contentsOf;
using scratch::writeFile;
using ::testing::HasSubstr;

using ArchiveFile = scratch::InScratchFolder;

Archive sampleArchive(std::size_t size) {
    Random random(size);
    std::vector<std::uint32_t> values(size);
    for (std::uint32_t& value : values) value = random.below(1000);
    Archive archive;
    archive.put("name", "sample");
    archive.put("none", std::vector<double>{});
    Archive& group = archive.addGroup("a").addGroup("b");
    group.put("values", values);
    group.put("zeros", std::vector<std::uint8_t>(size));
    return archive;
}

std::string whyUnreadable(const std::string& bytes) {
    writeFile("damaged", bytes);
    try {
        static_cast<void>(readArchive("damaged", 1).digest());
    } catch (const ArchiveError& error) {
        return error.what();
    }
    return "accepted";
}

}  // namespace

TEST_F(ArchiveFile, IsTheSameOnAnyNumberOfThreads) {
    for (const std::size_t size : {0, 1024, 1025, 1 << 18, (3 << 18) + 1}) {
        const Archive archive = sampleArchive(size);
        writeArchive(archive, "one", Workers(1));
        writeArchive(readArchive("one", 3), "three", Workers(3));
        EXPECT_EQ(readArchive("three", 1).digest(), archive.digest()) << size;
        EXPECT_TRUE(contentsOf("one") == contentsOf("three")) << size;
    }
    EXPECT_FALSE(std::filesystem::exists("one.part"));
}

TEST_F(ArchiveFile, UnpacksToAtMost256TimesItsSize) {
    Archive archive;
    archive.put("zeros", std::vector<std::uint8_t>(4 << 20));
    writeArchive(archive, "file", Workers(1));
    EXPECT_NEAR(std::filesystem::file_size("file"), (4 << 20) / 256.0, 200);
}

TEST_F(ArchiveFile, AFailedWriteLeavesTheOldFile) {
    writeArchive(sampleArchive(1), "file", Workers(1));
    Archive deep;
    Archive* group = &deep;
    for (int depth = 0; depth < 70; ++depth) group = &group->addGroup("g");
    EXPECT_THROW(writeArchive(deep, "file", Workers(1)), ArchiveError);
    // Every write to this device finds the disk full.
    std::filesystem::create_symlink("/dev/full", "file.part");
    EXPECT_THROW(writeArchive(sampleArchive(1 << 19), "file", Workers(2)), std::system_error);
    EXPECT_EQ(readArchive("file").digest(), sampleArchive(1).digest());
    EXPECT_FALSE(std::filesystem::exists("file.part"));
}

TEST_F(ArchiveFile, EveryCutAndEveryChangedByteIsRefused) {
    Archive archive = sampleArchive(3);
    archive.put("large", std::vector<double>(2000, 0.5));
    writeArchive(archive, "file", Workers(1));
    const std::string whole = contentsOf("file");
    for (std::size_t at = 0; at < whole.size(); ++at) {
        EXPECT_THAT(whyUnreadable(whole.substr(0, at)), HasSubstr("damaged: is cut short")) << at;
        std::string changed = whole;
        changed[at] = static_cast<char>(changed[at] ^ (1 << (at % 8)));
        EXPECT_THAT(whyUnreadable(changed), HasSubstr("damaged: ")) << at;
    }
    EXPECT_THAT(whyUnreadable(whole + '\n'), HasSubstr("is corrupt"));
    EXPECT_THAT(whyUnreadable("tick,count\n"), HasSubstr("is not a snapshot"));
    EXPECT_THAT(whyUnreadable(std::string(whole).replace(8, 1, "\2")),
                HasSubstr("version 2, and this Orrery reads up to 1"));
    EXPECT_THROW(static_cast<void>(readArchive("absent")), ArchiveError);
    EXPECT_THROW(static_cast<void>(readArchive(".")), ArchiveError);
}

TEST_F(ArchiveFile, FuzzedBehindItsChecksums) {
    Archive archive = sampleArchive(3);
    archive.addGroup("c").put("large", std::vector<double>(2000, 0.5));
    writeArchive(archive, "file", Workers(1));
    const std::string whole = contentsOf("file");
    Random random(1);
    int pastChecksums = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string bytes = whole;
        for (std::uint64_t left = 1 + random.below(3); left > 0; --left) {
            bytes[random.below(bytes.size())] = static_cast<char>(random.chance(0.3) ? 0xff : random.bits());
        }
        mendChecksums(bytes);
        pastChecksums += whyUnreadable(bytes).find("directory") != std::string::npos ? 1 : 0;
    }
    EXPECT_GT(pastChecksums, 50);
}

}  // namespace orrery
