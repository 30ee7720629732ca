package dev.tutti.gogo.internal;

import java.util.stream.Stream;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** Lets a command take a bundle by its id or its symbolic name. */
record BundleConverter(BundleContext context) implements Converter {
    @Override
    public @Nullable Object convert(Class<?> wanted, Object given) {
        String name = given.toString();
        return wanted != Bundle.class
                ? null
                : Stream.of(context.getBundles())
                        .filter(bundle -> name.equals(Long.toString(bundle.getBundleId()))
                                || name.equals(bundle.getSymbolicName()))
                        .findFirst()
                        .orElse(null);
    }

    @Override
    public @Nullable CharSequence format(Object value, int level, Converter others) {
        return value instanceof Bundle ? value.toString() : null;
    }
}
