#include "apollo/server/game.h"

namespace apollo::bw::heroes {
namespace {

using DefinitionsTest = orrery::scratch::InScratchFolder;

/// A game of one type, A.
Definitions gameOf(const std::string& body, Files files = {}) {
    files.try_emplace("entities.xml", "<root><A/></root>");
    files.try_emplace("entity_defs/A.def", "<root>\n" + body + "</root>");
    return loadGame(files);
}

std::string mistakeIn(const std::string& body, const Files& files = {}) {
    try {
        gameOf(body, files);
    } catch (const DefinitionError& error) {
        return error.what();
    }
    return "accepted";
}

std::string holding(const std::string& properties) { return "<Properties>" + properties + "</Properties>"; }

std::string countsOf(const Definitions& game) {
    std::string counts;
    for (const EntityType& type : game.types()) {
        counts += type.name + " " + std::to_string(type.properties.size());
        for (const Side side : kSides) counts += " " + std::to_string(type.methods(side).size());
        counts += "; ";
    }
    return counts;
}

TEST_F(DefinitionsTest, RealGamesOfBothDialectsLoad) {
    const std::filesystem::path games = PROJECT_DIR "/../shared/defs";
    if (!std::filesystem::exists(games)) GTEST_SKIP() << games << " is not there";
    EXPECT_EQ(countsOf(Definitions::load(games / "bigworld-simple")),
              "Guard 0 0 0 0; ClientAvatar 9 1 0 2; Account 2 0 0 1; Space 0 0 0 0; ClientOnly 4 0 0 1; ");
    EXPECT_EQ(countsOf(Definitions::load(games / "kbengine-monopoly")),
              "Account 9 27 35 51; CheckName 1 0 0 0; Halls 0 8 0 0; Room 6 9 21 0; ");
}

TEST_F(DefinitionsTest, ParentsThenInterfacesThenItsOwnMembers) {
    const Definitions game =
        gameOf("<Parent>P</Parent><Implements><Interface>I</Interface></Implements><Components><C/></Components>" +
                   holding(property("own", "INT8", "ALL_CLIENTS", "<DetailLevel>FAR</DetailLevel>") +
                           property("old", "FLOAT", "BASE") + property("note", "WIDGET", "EDITOR_ONLY")) +
                   "<LoDLevels><level>5<label>NEAR</label></level></LoDLevels>",
               {{"entity_defs/P.def",
                 "<root><Volatile><position/><yaw>20</yaw></Volatile><AppealRadius>9</AppealRadius>"
                 "<LoDLevels><level>50<label>FAR</label><hyst>4</hyst></level></LoDLevels>" +
                     holding(property("old", "INT8", "BASE")) + "</root>"},
                {"entity_defs/interfaces/I.def", "<root>" + holding(property("mixed", "INT8", "CELL")) + "</root>"},
                {"component_defs/C.def", "<root>" + holding(property("part", "INT8", "OWN_CLIENT")) + "</root>"},
                {"cell/A.py", "pass"}});
    const EntityType& type = game.type("A");
    Lines names;
    for (const PropertyDef& each : type.properties) names.push_back(each.name + " " + each.type->name());
    EXPECT_EQ(names, (Lines{"old FLOAT32", "mixed INT8", "C.part INT8", "own INT8"}));
    EXPECT_EQ(type.property("own").detailLevel, 1);
    EXPECT_EQ(type.detailLevels[1].hysteresis, 4);
    EXPECT_EQ(type.volatiles.yaw, 20);
    EXPECT_EQ(type.appealRadius, 9);
    EXPECT_TRUE(type.hasBase && type.hasCell && type.hasClient);
    EXPECT_FALSE(gameOf("", {{"cell/A.py", "pass"}}).type("A").hasBase);
    EXPECT_TRUE(gameOf(holding(property("p", "INT8", "BASE", "<Persistent/>"))).type("A").property("p").persistent);
    EXPECT_FALSE(gameOf("<Distribution><Cell>False</Cell></Distribution>").type("A").hasCell);
}

TEST_F(DefinitionsTest, ClientsLearnOnlyWhatTheyMayUse) {
    const Definitions game = loadGame(heroGame());
    EXPECT_EQ(countsOf(game.forClients()), "Hero 3 2 2 1;  0 0 0 0; ");
    const MethodDef& divide = game.type("Hero").method(Side::Base, "divide");
    EXPECT_EQ(game.forClients().type("Hero").method(Side::Base, "divide").index, divide.clientIndex);
    EXPECT_EQ(game.type("Hero").findClientsMethod(Side::Base, divide.clientIndex), &divide);
}

TEST_F(DefinitionsTest, DefaultsOfEveryType) {
    const Files aliases{{"entity_defs/types.xml", "<root><BOOL>UINT8<Default>true</Default></BOOL><XY>FIXED_DICT" +
                                                      holding("<x><Type>BOOL</Type></x><y><Type>INT8</Type></y>") +
                                                      "</XY></root>"}};
    const std::vector<std::array<std::string, 3>> cases{
        {"BOOL", "", "1"},
        {"INT64", "-3.0", "-3"},
        {"UINT32", "0x10", "16"},
        {"DOUBLE", "1e-2", "0.01"},
        {"VECTOR3", "1 2 3", "(1, 2, 3)"},
        {"VECTOR2", "(1, 0.5)", "(1, 0.5)"},
        {"UNICODE", " a b ", "'a b'"},
        {"BLOB", "aGk=", "b'hi'"},
        {"ARRAY<of>BOOL</of><size>2</size>", "", "[1, 1]"},
        {"TUPLE<of>STRING</of>", "<item>a</item><item>b</item>", "('a', 'b')"},
        {"ARRAY<of>XY</of>", "[{'y': 2, 'x': 3}]", "[{'x': 3, 'y': 2}]"},
        {"XY", "<y>5</y>", "{'x': 1, 'y': 5}"},
        {"CLASS<Parent>XY</Parent><AllowNone>true</AllowNone>", "", "None"},
        {"PYTHON", "{1: (None,), \"a\": [True, (2)]}", "{1: (None), 'a': [True, 2]}"},
        {"PYTHON", "gAJOLg==", "a pickled object"},
        {"PY_DICT", "", "{}"},
        {"ENTITYCALL", "", "None"},
    };
    for (const auto& [type, stated, shown] : cases) {
        const Definitions game =
            gameOf(holding(property("p", type, "base", "<Default>" + stated + "</Default>")), aliases);
        EXPECT_EQ(game.type("A").properties[0].type->defaultValue().show(), shown) << type;
    }
}

TEST_F(DefinitionsTest, FilesAsPeopleSaveThem) {
    const std::string plain = "<root>" + holding(property("p", " INT8\r\n", "BASE")) + "</root>";
    std::string wide = "\xff\xfe";
    for (const char letter : plain) wide += {letter, '\0'};
    for (const std::string& file :
         Lines{"\xef\xbb\xbf" + plain, wide, plain + "</root> <<", "<!-- \xd6\xd0 -- <!-- inner --> <x> -->" + plain,
               "<!-- <!-- -->" + plain,
               "<A><xmlns:xsi/><X/><Properties/><Properties><p Type='INT8' Flags='BASE'/></Properties></A>"}) {
        EXPECT_EQ(countsOf(gameOf("", {{"entity_defs/A.def", file}})), "A 1 0 0 0; ") << file;
    }
}

TEST_F(DefinitionsTest, MistakesNameTheirFileAndLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {holding(property("p", "INT33", "BASE")), "did you mean 'INT32'?"},
        {holding(property("p", "INT8", "ALL_CLIENT")), "did you mean 'ALL_CLIENTS'?"},
        {holding("<p><Type>INT8</Type></p>"), "needs a <Flags>"},
        {holding(property("p", "ARRAY", "BASE")), "needs a <of>"},
        {holding(property("p", "USER_TYPE", "BASE")), "implementedBy"},
        {holding(property("p", "INT8", "BASE", "<Default>200</Default>")), "does not fit INT8"},
        {holding(property("p", "PYTHON", "BASE", "<Default>os.system('x')</Default>")), "not a plain value"},
        {holding(property("p", "INT8", "BASE", "<Indexed>true</Indexed>")), "must be <Persistent>"},
        {holding(property("p", "INT8", "BASE", "<Persistent>yes</Persistent>")), "true or false"},
        {holding(property("p", "INT8", "CELL", "<DetailLevel>X</DetailLevel>")), "no detail level 'X'"},
        {holding(property("p", "MAILBOX", "OWN_CLIENT")), "MAILBOX"},
        {holding(property("p", "ARRAY<of>ARRAY<of>INT8</of><size>999</size></of><size>999</size>", "BASE")), "parts"},
        {"<ClientMethods><m><Exposed/></m></ClientMethods>", "cannot be <Exposed>"},
        {"<BaseMethods><m/><m><Arg>INT8</Arg></m></BaseMethods>", "declared before"},
        {"<Volatile><pitch/></Volatile>", "yaw must"},
        {"<Parent>B</Parent>", "there is no game/entity_defs/B.def"},
        {"<Parent>../A</Parent>", "name of a definition"},
        {"<Parent>A</Parent>", "cycle: A -> A"},
        {"<Properties>", "not XML"},
    };
    for (const auto& [body, text] : cases) {
        EXPECT_THAT(mistakeIn(body),
                    ::testing::AllOf(::testing::StartsWith("game/entity_defs/A.def:2: "), ::testing::HasSubstr(text)));
    }
    EXPECT_EQ(mistakeIn("<Parent>B</Parent>", {{"entity_defs/B.def", "<r><!--\n\n--><Parent>A</Parent></r>"}}),
              "game/entity_defs/B.def:3: the definitions form a cycle: A -> B -> A");
    EXPECT_EQ(mistakeIn("", {{"entities.xml", "<root><A/>\n<A/></root>"}}),
              "game/entities.xml:2: there are two types 'A'");
}

}  // namespace
}  // namespace apollo::bw::heroes
