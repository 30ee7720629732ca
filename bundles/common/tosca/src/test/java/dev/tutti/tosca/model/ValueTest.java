package dev.tutti.tosca.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTest {
    @ParameterizedTest
    @ValueSource(strings = {"null", "1", "1.0", "\"a\\n\"", "{\"z\":[true,null],\"a\":null}", "9223372036854775807"})
    void jsonComesBackAsItWent(String json) {
        assertThat(Value.fromJson(json).json()).isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1 2", "[1", "{a:1}", "99999999999999999999"})
    void whatIsNotOneJsonValueIsRefused(String json) {
        assertThatThrownBy(() -> Value.fromJson(json)).isInstanceOf(EvaluationException.class);
    }

    @Test
    void textIsReadByKind() {
        assertThat(Kind.STRING.parse(" 007")).isEqualTo(new Value.Text(" 007"));
        assertThat(Kind.ANY.parse("true")).isEqualTo(new Value.Text("true"));
        assertThat(Kind.INTEGER.parse(" 007")).isEqualTo(new Value.Whole(7));
        assertThat(Kind.FLOAT.parse("2")).isEqualTo(new Value.Decimal(2));
        assertThat(Kind.LIST.parse("[1]").plain()).isEqualTo(List.of(1L));
        assertThatThrownBy(() -> Kind.BOOLEAN.parse("1")).hasMessage("\"1\" is not true or false");
        assertThatThrownBy(() -> Kind.MAP.parse("x")).hasMessage("\"x\" is not a JSON map");
    }
}
