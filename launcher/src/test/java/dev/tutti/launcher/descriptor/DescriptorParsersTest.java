package dev.tutti.launcher.descriptor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

class DescriptorParsersTest {
    private static final String DESCRIPTOR = """
            <?xml version="1.0" encoding="UTF-8"?>
            <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="valve" init="1">
              <property name="a" value="b > c"/>
              <service>
                <provide interface="java.lang.Runnable"/>
              </service>
              <reference name="$001" policy-option="greedy"/>
            </scr:component>
            """;

    @Test
    void aDescriptorReadsAsWithTheJdksParserHoweverItIsDamaged() throws Exception {
        assertThat(PlainDescriptor.of(DESCRIPTOR)).isNotNull();
        SAXParser own = new DescriptorParsers().newSAXParser();
        SAXParser jdks = SAXParserFactory.newDefaultNSInstance().newSAXParser();
        List<String> pieces = List.of("", "<", ">", "/", "\"", "&", "&amp;", " ", "\n", ":", "ä", "<a>", " name=\"x\"");
        var random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            int at = random.nextInt(DESCRIPTOR.length());
            String text = DESCRIPTOR.substring(0, at)
                    + pieces.get(random.nextInt(pieces.size()))
                    + DESCRIPTOR.substring(at + random.nextInt(2));
            assertThat(events(own, text)).as(text).isEqualTo(events(jdks, text));
        }
    }

    @Test
    void aPluginGetsTheJdksParser() {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(new DescriptorLoader());
        try {
            assertThat(SAXParserFactory.newInstance()).isNotInstanceOf(DescriptorParsers.class);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    private static List<String> events(SAXParser parser, String text) {
        List<String> events = new ArrayList<>();
        try {
            parser.parse(new ByteArrayInputStream(text.getBytes(UTF_8)), new DefaultHandler() {
                @Override
                public void startElement(String uri, String local, String name, Attributes attributes) {
                    events.add(String.join(" ", "start", uri, local, name));
                    for (int at = 0; at < attributes.getLength(); at++) {
                        events.add(attributes.getLocalName(at) + "=" + attributes.getValue(at));
                    }
                }

                @Override
                public void endElement(String uri, String local, String name) {
                    events.add(String.join(" ", "end", uri, local, name));
                }
            });
        } catch (SAXException | IOException e) {
            events.add(e.toString());
        }
        return events;
    }
}
