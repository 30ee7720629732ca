package dev.tutti.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebSocketTest {
    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    @Test
    void framesOfEveryLengthMakeOneStreamAndAPingBetweenThemIsAnswered() throws IOException {
        InputStream in = reading("020161" + "890170" + "8a00" + "007e000162" + "807f000000000000000163");
        assertThat(in.readNBytes(3)).asString(UTF_8).isEqualTo("abc");
        byte[] pong = sent.toByteArray();
        assertThat(pong).hasSize(7).startsWith(0x8a, 0x81);
        assertThat(pong[6] ^ pong[2]).isEqualTo('p');
    }

    @Test
    void aClosingFrameEndsTheStream() {
        assertThatThrownBy(() -> reading("880203e8" + "820161").read()).isInstanceOf(EOFException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"810161", "82810000000061", "c20161", "897e0100", "827fffffffffffffffff"})
    void textMasksExtensionsAndImpossibleLengthsAreRefused(String frame) {
        assertThatThrownBy(() -> reading(frame).read()).isInstanceOf(ProtocolException.class);
    }

    private InputStream reading(String hex) {
        return new WebSocket(new ByteArrayInputStream(HexFormat.of().parseHex(hex)), sent).input();
    }
}
