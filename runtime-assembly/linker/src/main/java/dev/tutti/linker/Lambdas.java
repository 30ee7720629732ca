package dev.tutti.linker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Gives the lambdas of one jar their classes: one for each source class and interface, as {@code Host$$Function}. */
final class Lambdas {
    private final Map<String, ClassNode> classes;
    private final Map<String, LambdaClass> made = new TreeMap<>();

    Lambdas(Map<String, ClassNode> classes) {
        this.classes = classes;
    }

    void link(ClassNode type) {
        ClassNode host = requireNonNull(classes.get(requireNonNullElse(type.nestHostClass, type.name)));
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site && isPlainLambda(site)) {
                    method.instructions.insert(site, classFor(site, host).add(Lambda.at(site)));
                    method.instructions.remove(site);
                }
            }
        }
    }

    Collection<LambdaClass> made() {
        return made.values();
    }

    /** Those that are serializable or need bridges are left to the JVM. */
    private static boolean isPlainLambda(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && site.bsm.getName().equals("metafactory")
                && ((Handle) site.bsmArgs[1]).getTag() != Opcodes.H_INVOKESPECIAL;
    }

    private LambdaClass classFor(InvokeDynamicInsnNode site, ClassNode host) {
        var contract = new LambdaClass.Contract(Type.getReturnType(site.desc), site.name, (Type) site.bsmArgs[0]);
        String simpleName = contract.type().getInternalName().replaceFirst(".*[/$]", "");
        for (String name = host.name + "$$" + simpleName; ; name += "_") {
            LambdaClass known = made.get(name);
            if (known == null && !classes.containsKey(name)) {
                known = new LambdaClass(name, host.name, contract);
                made.put(name, known);
                // As one of the nest, it may call the private methods that hold the lambdas' bodies.
                host.visitNestMember(name);
            }
            if (known != null && known.contract().equals(contract)) {
                return known;
            }
        }
    }
}
