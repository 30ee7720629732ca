package dev.tutti.client.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.facts.FactKind;
import dev.tutti.planner.facts.Filter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;

class InventoryFilterTest {
    private static final Map<String, String> FACTS = Map.of(
            "name",
            "store@shop",
            "instance",
            "0142",
            "load",
            "1.10",
            "cores",
            "10",
            "runtime.version",
            "1.10.0",
            "firmware",
            "2.10.1",
            "floor",
            "10",
            "site",
            "berlin");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (load<=1.9); true
            (load=1.1); true
            (cores>=2); true
            (floor>=9); true
            (runtime.version>=1.9); true
            (runtime.version=1.10); true
            (runtime.version=1.1); false
            (runtime.version=1.*); true
            (runtime.version>= 1.9 ); true
            (CORES>=2); true
            (Site=berlin); true
            (site=* ); true
            (firmware>=2.9); true
            (instance=142); false
            (name=store); true
            (name=sto*@shop); true
            (name=store@other); false
            (!(rack<=3)); true
            """)
    void numbersAndVersionsCompareAsSuch(String filter, boolean expected) {
        assertThat(Filter.parse(filter).matches(FACTS)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (load<=0.5); true
            (!(Load>=0.5)); true
            (&(site=berlin)(!(|(load>=0.5)(memory.free<=9)))); true
            (&(site=paris)(load<=2)); false
            """)
    void onlySteadyFactsEndATakingPart(String filter, boolean stays) {
        assertThat(Filter.parse(filter).matches(FACTS)).isFalse();
        assertThat(Filter.parse(filter).holds(FACTS, FactKind::isChanging, true))
                .isEqualTo(stays);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            site=berlin; '(' is missing
            (cores>2); write =, ~=, <= or >=
            (site!=a); write =, ~=, <= or >=
            (a=1)(b=2); join filters
            (memory.fre>=1); there is no fact 'memory.fre'
            (cores=many); takes a plain number
            (a=b\\; ')' is missing
            """, quoteCharacter = '"')
    void aBadFilterIsToldWhatIsWrong(String filter, String message) {
        assertThatThrownBy(() -> Filter.parse(filter)).hasMessageContaining(message);
    }

    @Test
    void onTextItAgreesWithOsgiAndWhatIsImpliedHolds() throws InvalidSyntaxException {
        var random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            String text = filter(random, 3);
            Map<String, String> facts = new HashMap<>();
            List.of("a", "b").forEach(name -> facts.put(name, word(random, "x", "y", "X", " ", "*", "(")));
            Filter filter = Filter.parse(text);
            assertThat(filter.matches(facts))
                    .as("%s on %s", text, facts)
                    .isEqualTo(FrameworkUtil.createFilter(text).matches(facts));
            Filter other = Filter.parse(filter(random, 1));
            assertThat(filter.implies(other) && filter.matches(facts) && !other.matches(facts))
                    .as("%s, %s", text, other)
                    .isFalse();
        }
    }

    /** OSGi also reads a name that has an operator in it, such as {@code (a!=b)}, which no fact has. */
    @Test
    void itTakesAndRefusesTheSameTextsAsOsgi() {
        var random = new Random(2);
        Map<String, String> facts = Map.of("a", "x", "b", " ");
        for (int round = 0; round < 20_000; round++) {
            var garbled = new StringBuilder(filter(random, 1));
            int at = random.nextInt(garbled.length());
            String text = garbled.replace(
                            at, at + random.nextInt(2), word(random, "", "", " ", "(", ")", "*", "\\", "=", "<", "A"))
                    .toString();
            boolean osgi;
            try {
                osgi = FrameworkUtil.createFilter(text).match(FrameworkUtil.asDictionary(facts));
            } catch (InvalidSyntaxException e) {
                assertThatIllegalArgumentException().as(text).isThrownBy(() -> Filter.parse(text));
                continue;
            }
            if (!text.matches(".*[&|!] *[^ (].*")) {
                assertThat(Filter.parse(text).matches(facts)).as(text).isEqualTo(osgi);
            }
        }
    }

    private static String filter(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(5)) {
            case 1 -> "(&" + filter(random, depth - 1) + " " + filter(random, depth - 1) + ")";
            case 2 -> "( |" + filter(random, depth - 1) + filter(random, depth - 1) + ")";
            case 3 -> "(!" + filter(random, depth - 1) + ")";
            default ->
                "(" + "abc".charAt(random.nextInt(3))
                        + List.of("=", "=", "~=", "<=", " >=").get(random.nextInt(5))
                        + word(random, "x", "y", "*", "\\*", "\\(") + ")";
        };
    }

    private static String word(Random random, String... pieces) {
        var word = new StringBuilder();
        random.ints(1 + random.nextInt(3), 0, pieces.length).forEach(each -> word.append(pieces[each]));
        return word.toString();
    }
}
