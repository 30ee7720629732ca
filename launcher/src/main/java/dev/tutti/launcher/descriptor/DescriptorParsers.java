package dev.tutti.launcher.descriptor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.SAXException;
import org.xml.sax.SAXNotSupportedException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.DefaultHandler;

/** Its parsers read a {@link PlainDescriptor} themselves, and leave any other to the JDK's. */
public final class DescriptorParsers extends SAXParserFactory {
    private final Map<String, Boolean> features = new HashMap<>();

    @Override
    public void setFeature(String name, boolean value) {
        features.put(name, value);
    }

    @Override
    public boolean getFeature(String name) {
        return features.getOrDefault(name, false);
    }

    @Override
    public SAXParser newSAXParser() {
        return new Parser();
    }

    private SAXParser theJdks() throws SAXException {
        try {
            SAXParserFactory factory = newDefaultNSInstance();
            for (Map.Entry<String, Boolean> feature : features.entrySet()) {
                factory.setFeature(feature.getKey(), feature.getValue());
            }
            return factory.newSAXParser();
        } catch (ParserConfigurationException e) {
            throw new SAXException(e);
        }
    }

    private final class Parser extends SAXParser {
        @Override
        public void parse(InputStream in, DefaultHandler handler) throws SAXException, IOException {
            byte[] bytes = in.readAllBytes();
            PlainDescriptor plain = PlainDescriptor.of(new String(bytes, ISO_8859_1));
            if (plain != null) {
                plain.tell(handler);
            } else {
                theJdks().parse(new ByteArrayInputStream(bytes), handler);
            }
        }

        @Override
        @SuppressWarnings("deprecation") // It is abstract.
        public org.xml.sax.Parser getParser() throws SAXException {
            return theJdks().getParser();
        }

        @Override
        public XMLReader getXMLReader() throws SAXException {
            return theJdks().getXMLReader();
        }

        @Override
        public boolean isNamespaceAware() {
            return true;
        }

        @Override
        public boolean isValidating() {
            return false;
        }

        @Override
        public void setProperty(String name, Object value) throws SAXNotSupportedException {
            throw new SAXNotSupportedException(name);
        }

        @Override
        public Object getProperty(String name) throws SAXNotSupportedException {
            throw new SAXNotSupportedException(name);
        }
    }
}
