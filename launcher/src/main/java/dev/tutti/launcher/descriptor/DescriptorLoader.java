package dev.tutti.launcher.descriptor;

import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** A context class loader that offers {@link DescriptorParsers} to Declarative Services, and to nobody else. */
public final class DescriptorLoader extends ClassLoader {
    private static final String SERVICE = "META-INF/services/javax.xml.parsers.SAXParserFactory";

    public DescriptorLoader() {
        super(DescriptorLoader.class.getClassLoader());
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return name.equals(SERVICE) && isAskedByDeclarativeServices()
                ? Collections.enumeration(List.of(DescriptorLoader.class.getResource("provider")))
                : Collections.emptyEnumeration();
    }

    /** Further down the stack it may only be activating a plugin's component, which is the one that asks. */
    private static boolean isAskedByDeclarativeServices() {
        StackTraceElement[] frames = new Throwable().getStackTrace();
        for (int at = 1; at < frames.length; at++) {
            if (frames[at - 1].getClassName().equals("javax.xml.parsers.SAXParserFactory")) {
                return frames[at].getClassName().startsWith("org.apache.felix.scr.");
            }
        }
        return false;
    }
}
