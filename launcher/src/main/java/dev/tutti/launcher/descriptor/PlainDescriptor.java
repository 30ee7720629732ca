package dev.tutti.launcher.descriptor;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.AttributesImpl;

/** One component, as tags in ASCII: no text, comments or entities, and a namespace on the root alone. */
record PlainDescriptor(String namespace, List<Tag> tags) {
    private static final String ROOT = "scr:component";
    private static final String VALUE = "\"([ !#-%'-;=-~]*+)\"";
    private static final Pattern HEAD = Pattern.compile(
            "<\\?xml version=\"1\\.0\" encoding=\"UTF-8\"\\?>[ \r\n]*<" + ROOT + " xmlns:scr=(?!\"\")" + VALUE);
    private static final Pattern ATTRIBUTE = Pattern.compile(" (?!xml)([a-z][a-z-]*)=" + VALUE);
    private static final Pattern TAG_END = Pattern.compile("(/?)>[ \r\n]*");
    private static final Pattern OPENING = Pattern.compile("<([a-z][a-z-]*)");
    private static final Pattern CLOSING = Pattern.compile("</([a-z:-]+)>[ \r\n]*");

    /** An end has no attributes. */
    record Tag(String name, @Nullable Attributes attributes) {}

    /** Null for any other text, well-formed or not. */
    static @Nullable PlainDescriptor of(String text) {
        Matcher found = HEAD.matcher(text);
        if (!found.lookingAt()) {
            return null;
        }
        var descriptor = new PlainDescriptor(found.group(1), new ArrayList<>());
        Deque<String> open = new ArrayDeque<>();
        boolean plain = descriptor.readRestOf(ROOT, found, open);
        while (plain && !open.isEmpty()) {
            int at = found.end();
            if (isAt(found, CLOSING, at)) {
                descriptor.tags.add(new Tag(found.group(1), null));
                plain = found.group(1).equals(open.pop());
            } else {
                plain = isAt(found, OPENING, at) && descriptor.readRestOf(found.group(1), found, open);
            }
        }
        return plain && found.end() == text.length() ? descriptor : null;
    }

    private boolean readRestOf(String name, Matcher found, Deque<String> open) {
        var attributes = new AttributesImpl();
        int at = found.end();
        for (; isAt(found, ATTRIBUTE, at); at = found.end()) {
            if (attributes.getIndex(found.group(1)) >= 0) {
                return false;
            }
            attributes.addAttribute("", found.group(1), found.group(1), "CDATA", found.group(2));
        }
        if (!isAt(found, TAG_END, at)) {
            return false;
        }
        tags.add(new Tag(name, attributes));
        if (found.group(1).isEmpty()) {
            open.push(name);
            // Even white space counts in a property.
            return !name.endsWith("property");
        }
        return tags.add(new Tag(name, null));
    }

    private static boolean isAt(Matcher found, Pattern pattern, int at) {
        return found.usePattern(pattern).region(at, found.regionEnd()).lookingAt();
    }

    void tell(ContentHandler handler) throws SAXException {
        for (Tag tag : tags) {
            boolean root = tag.name().equals(ROOT);
            String uri = root ? namespace : "";
            String local = root ? "component" : tag.name();
            if (tag.attributes() != null) {
                handler.startElement(uri, local, tag.name(), tag.attributes());
            } else {
                handler.endElement(uri, local, tag.name());
            }
        }
    }
}
