package dev.tutti.protocol.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxySettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                     | broker.example.org | true
            ''                     | localhost          | false
            ''                     | 127.0.0.1          | false
            ''                     | [::1]              | false
            *                      | broker.example.org | false
            other.org, Example.org | broker.example.org | false
            .example.org           | example.org        | false
            *.example.org          | broker.example.org | false
            ample.org              | broker.example.org | true
            example.org:443        | broker.example.org | false
            example.org:8883       | broker.example.org | true
            10.0.0.0/8             | 10.200.3.4         | false
            10.0.0.0/9             | 10.200.3.4         | true
            fd00::1                | [fd00::1]          | false
            """)
    void noProxyAndThisMachineAreDialledDirectly(String noProxy, String host, boolean proxied) throws IOException {
        var settings = new ProxySettings(Map.of("HTTPS_PROXY", "proxy:3128", "NO_PROXY", noProxy));
        assertThat(settings.proxyFor(host, 443)).isEqualTo(proxied ? URI.create("http://proxy:3128") : null);
    }

    @Test
    void theLowerCaseVariableWins() throws IOException {
        var settings = new ProxySettings(Map.of("HTTPS_PROXY", "http://upper", "https_proxy", "http://lower"));
        assertThat(settings.proxyFor("example.org", 443)).hasHost("lower");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://me:hunter2@proxy", "http://me:hunter2 x@proxy", "http://me:hunter2@proxy:99999"})
    void aProxyThatCannotBeUsedIsRefusedAndNotQuoted(String proxy) {
        assertThatThrownBy(() -> new ProxySettings(Map.of("HTTPS_PROXY", proxy)).proxyFor("example.org", 443))
                .hasMessageStartingWith("HTTPS_PROXY must be")
                .hasMessageNotContaining("hunter2");
    }
}
