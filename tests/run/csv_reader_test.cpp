#include "run/csv_reader.h"

#include <gmock/gmock.h>

#include <orrery/run/model.h>

namespace orrery {
namespace {

/// "name=value" for each cell, or the refusal.
std::string cellsRead(const std::string& text) {
    try {
        CsvReader reader(text, "t.csv");
        const std::vector<std::string> names = reader.header();
        std::string all;
        while (reader.next()) {
            for (std::size_t i = 0; i < names.size(); ++i) all += names[i] + '=' + reader.plain(i) + ' ';
        }
        return all;
    } catch (const InputError& error) {
        return error.what();
    }
}

}  // namespace

TEST(CsvReader, ReadsATableHoweverItWasSaved) {
    for (const char* text : {"a,b\n1.5,2\n3,4", "\xEF\xBB\xBF\"a\",\"b\"\r\n1.5,2\r\n3,4\r\n", "a,b\r1.5,2\r3,4\r",
                             "a;b\n1,5;2\n3;+4\n", "sep=;\na;b;;\n1.5;2;;\n;;;\n3;4;;\n", "a\tb\n1,5\t2\n3\t4\n",
                             "My runs\nby me,\n\n a , b\n\n1.5, 2\n3, \"4\"\n\n",
                             "Runs, all of them\na;b\n1,5;2\n3;4\n", "# made, by hand\na,b\n\"1,5\",2\n3,4\n"}) {
        EXPECT_EQ(cellsRead(text), "a=1.5 b=2 a=3 b=4 ") << text;
    }
    for (const char* text : {"a,b,\n1.5,2,control\n3,4,dear\n", "Runs,,\n\"a\",\"b\",\n1.5,2,\n3,4,dear\n",
                             "Runs,,\r\n\r\n\"a\",\"b\",\r\n1.5,2,x\r\n3,4,y\r\n", "# a,b\n1.5,2\n3,4\n"}) {
        EXPECT_EQ(cellsRead(text), "a=1.5 b=2 a=3 b=4 ") << text;
    }
    EXPECT_EQ(cellsRead("\"a\"\t\"b\"\n\"1\"\t5\t6\n\"2\"\t7\t8\n"), "=1 a=5 b=6 =2 a=7 b=8 ");
    EXPECT_EQ(cellsRead("a\n1\n2\n"), "a=1 a=2 ");
    EXPECT_EQ(cellsRead("a,'=b\n\"[1, 2]\",\"x\"\"y\nz\"\n{t=\"u\"}\n"), "a=[1, 2] =b=x\"y\nz a={t=\"u\"} =b= ");
    EXPECT_EQ(cellsRead("a;b\n1,234;0,5\n"), "a=1.234 b=0.5 ");
}

TEST(CsvReader, RefusesWithTheLineAndCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "t.csv:1: there is no table here"},
        {std::string("a\0,\0b\0", 6), "UTF-16"},
        {"1,2\n3,4\n", "t.csv:1: expected a header"},
        {"a,a\n1,2\n", "two columns are called 'a'"},
        {"a,b\n1,2\n\n1,2\n1,2,3\n", "t.csv:5: has 3 cells, but the header has 2"},
        {"a,b,\n1,2,\n1,2,\n1,5,2\n", "t.csv:4: has 3 cells, but the header has 2"},
        {"a,b\n1,2\n1,2\n1,5,x\n", "t.csv:4: has 3 cells, but the header has 2"},
        {"a\n1,5\n2,5\n", "t.csv:2: has 2 cells under 1 name"},
        {"a,b\n1,\"2\n", "t.csv:2: a quotation mark is not closed"},
        {"a,b\n1,\"1,234\"\n", "t.csv:2: b: '1,234' may be a fraction or thousands"},
        {"a;b\n0,5;1.234\n", "'1.234' may be a fraction or thousands"}};
    for (const auto& [text, message] : cases) EXPECT_THAT(cellsRead(text), ::testing::HasSubstr(message));
}

TEST(CsvReader, GivesNumbersExactlyOrNotAtAll) {
    CsvReader reader("18446744073709551615,2e2,-3.0,0.1,x\n", "t.csv");
    ASSERT_TRUE(reader.next());
    EXPECT_EQ(reader.line(), 1);
    EXPECT_EQ(reader.number<std::uint64_t>(0), 18446744073709551615U);
    EXPECT_EQ(reader.number<std::uint64_t>(1), 200);
    EXPECT_EQ(reader.number<std::int64_t>(2), -3);
    EXPECT_EQ(reader.number<float>(3), 0.1F);
    EXPECT_THROW(static_cast<void>(reader.number<std::uint64_t>(2)), InputError);
    EXPECT_THROW(static_cast<void>(reader.number<std::int64_t>(3)), InputError);
    EXPECT_THROW(static_cast<void>(reader.number<double>(4)), InputError);
}

}  // namespace orrery
