package dev.tutti.tosca.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    private static final Position HERE = new Position("m.yaml", 1, 1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            concat       | ["a", 1, true]        | "a1true"
            concat       | [[1], [2]]            | [1,2]
            join         | [["a", 1], "-"]       | "a-1"
            token        | ["tcp://h:1", ":/", 1]| "h"
            length       | ["😀é"]               | 2
            union        | [[1, 2], [2, 3]]      | [1,2,3]
            intersection | [[1, 2], [2, 3]]      | [2]
            sum          | [1, 2.5]              | 3.5
            product      | [2, 3]                | 6
            quotient     | [4, 2]                | 2.0
            round        | [3.5]                 | 3
            equal        | [1, 1.0]              | true
            less_than    | [10, 9]               | false
            matches      | ["abc", "b"]          | true
            has_suffix   | [[1], [0, 1]]         | false
            has_any_key  | [{"a": 1}, ["b","a"]] | true
            """)
    void functionsGiveTheStandardsResults(String function, String arguments, String result) {
        assertThat(call(function, arguments)).isEqualTo(Value.fromJson(result));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            concat    | ["a", null]              | an unset value
            not       | [true, true]             | takes 1 arguments
            remainder | [1, 0]                   | divides by zero
            sum       | [9223372036854775807, 1] | overflows
            token     | ["a", ":", 1]            | no part 1
            matches   | ["aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "(.*a){25}b"] | backtracks
            """)
    void aFunctionSaysWhyItCannotBeApplied(String function, String arguments, String why) {
        assertThatThrownBy(() -> call(function, arguments))
                .hasMessageStartingWith(function)
                .hasMessageContaining(why);
    }

    @Test
    void reducingLeavesOnlyWhatIsStillUnknown() {
        Reference known = new Reference.Input("known", List.of(new Value.Text("k"), new Value.Whole(0)), HERE);
        Reference open = new Reference.Input("open", List.of(new Value.Whole(1)), HERE);
        Expression both = Expression.list(List.of(Expression.call("sum", List.of(known, known)), open));

        assertThat(both.references()).containsExactly(known, known, open);
        assertThat(both.reduce(it -> it.equals(known) ? Value.fromJson("{\"k\":[2]}") : it))
                .isEqualTo(new Expression.ListOf(List.of(new Value.Whole(4), open)));
        assertThatThrownBy(() -> open.reduce(it -> Value.fromJson("[0]"))).hasMessage("input open has no entry 1");
    }

    private static Expression call(String function, String arguments) {
        return Expression.call(function, List.copyOf(((Value.Items) Value.fromJson(arguments)).items()));
    }
}
