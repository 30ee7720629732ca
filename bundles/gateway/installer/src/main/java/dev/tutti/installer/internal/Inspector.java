package dev.tutti.installer.internal;

import static java.util.Objects.requireNonNull;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.request.RequestHandler;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.ComponentConstants;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/** Looks into a bundle that has started. To OSGi, one whose components have all failed is as active as any. */
record Inspector(BundleContext context, ServiceComponentRuntime components) {
    static List<ServiceReference<?>> servicesOf(Bundle bundle) {
        ServiceReference<?>[] services = bundle.getRegisteredServices();
        return services == null ? List.of() : List.of(services);
    }

    static List<String> typesOf(ServiceReference<?> service) {
        return List.of((String[]) service.getProperty(Constants.OBJECTCLASS));
    }

    /** What is wrong with it in plain words, or null. This runs the bundle's own code. */
    @Nullable
    String faultOf(Bundle bundle) {
        List<ServiceReference<?>> services = servicesOf(bundle);
        try {
            // A component that offers a service is activated only when that is asked for.
            services.forEach(service -> exercise(context.getService(service)));
            Collection<ComponentDescriptionDTO> described = components.getComponentDescriptionDTOs(bundle);
            if (described.isEmpty() && bundle.getHeaders().get(ComponentConstants.SERVICE_COMPONENT) != null) {
                return "the components that its manifest lists are missing, or cannot be read";
            }
            return Stream.concat(
                            described.stream().flatMap(this::faultsOf),
                            services.stream().flatMap(this::faultsOf))
                    .findFirst()
                    .orElse(null);
        } finally {
            services.forEach(context::ungetService);
        }
    }

    /** The agent asks these too, and would pass over a service that throws. */
    private static void exercise(@Nullable Object service) {
        if (service instanceof Executor executor) {
            executor.artifactTypes().forEach(Objects::requireNonNull);
        } else if (service instanceof RequestHandler handler) {
            requireNonNull(handler.kind());
        }
    }

    private Stream<String> faultsOf(ServiceReference<?> service) {
        return typesOf(service).stream()
                .filter(type -> type.startsWith("dev.tutti.api.") && !service.isAssignableTo(context.getBundle(), type))
                .map(type ->
                        "it has a copy of its own of " + type + "; import the package, and leave it out of the jar");
    }

    private Stream<String> faultsOf(ComponentDescriptionDTO component) {
        return components.getComponentConfigurationDTOs(component).stream()
                .flatMap(Inspector::faultsOf)
                .map(fault -> "its component " + component.name + " " + fault);
    }

    private static Stream<String> faultsOf(ComponentConfigurationDTO instance) {
        if (instance.state == ComponentConfigurationDTO.FAILED_ACTIVATION) {
            // The last cause in a stack trace is the plugin's own.
            return Stream.of("cannot be activated: "
                    + String.valueOf(instance.failure)
                            .lines()
                            .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                            .reduce((outer, inner) -> inner.startsWith("Caused by: ") ? inner : outer)
                            .orElse("")
                            .replaceFirst("^Caused by: ", ""));
        }
        return Stream.of(instance.unsatisfiedReferences)
                .flatMap(missing -> Stream.of(instance.description.references)
                        .filter(reference -> reference.name.equals(missing.name))
                        .map(reference -> "needs the service " + reference.interfaceName
                                + (missing.target == null ? "" : " " + missing.target) + ", which nothing provides"));
    }
}
