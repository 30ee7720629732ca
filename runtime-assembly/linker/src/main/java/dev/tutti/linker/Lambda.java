package dev.tutti.linker;

import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * One lambda or method reference, in the terms of {@link java.lang.invoke.LambdaMetafactory}.
 *
 * @param erased the interface's method as it is compiled
 * @param instantiated the same with its type arguments
 */
record Lambda(List<Type> captured, Type erased, Type instantiated, Handle target) {
    static final Type OBJECT = Type.getType(Object.class);

    static Lambda at(InvokeDynamicInsnNode site) {
        return new Lambda(
                List.of(Type.getArgumentTypes(site.desc)), (Type) site.bsmArgs[0], (Type) site.bsmArgs[2], (Handle)
                        site.bsmArgs[1]);
    }

    static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }

    /** Calls the target and returns its result. {@code loadCaptured} puts one captured value on the stack, boxed. */
    void forward(GeneratorAdapter code, IntConsumer loadCaptured) {
        Type owner = Type.getObjectType(target.getOwner());
        var taken = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
        Type result = Type.getReturnType(target.getDesc());
        if (target.getTag() == H_NEWINVOKESPECIAL) {
            code.newInstance(owner);
            code.dup();
            result = owner;
        } else if (target.getTag() != H_INVOKESTATIC) {
            taken.add(0, owner);
        }
        for (int index = 0; index < captured.size(); index++) {
            loadCaptured.accept(index);
            convert(code, OBJECT, OBJECT, taken.remove(0));
        }
        for (int index = 0; index < taken.size(); index++) {
            code.loadArg(index);
            convert(code, erased.getArgumentTypes()[index], instantiated.getArgumentTypes()[index], taken.get(index));
        }
        code.visitMethodInsn(invocation(), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        if (erased.getReturnType().getSort() != Type.VOID) {
            convert(code, result, result, erased.getReturnType());
        }
        code.returnValue();
    }

    private int invocation() {
        return switch (target.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            case H_NEWINVOKESPECIAL -> INVOKESPECIAL;
            default -> INVOKEVIRTUAL;
        };
    }

    /** A reference is cast to the very type that is wanted, so that verifying the code loads no class. */
    private static void convert(GeneratorAdapter code, Type from, Type known, Type to) {
        if (isPrimitive(from) && isPrimitive(to)) {
            code.cast(from, to);
        } else if (isPrimitive(from)) {
            code.valueOf(from);
        } else if (!isPrimitive(to)) {
            code.checkCast(from.equals(to) ? OBJECT : to);
        } else if (known.equals(Type.getType(Character.class))) {
            // The one box that widens to a number and is none.
            code.unbox(Type.CHAR_TYPE);
            code.cast(Type.CHAR_TYPE, to);
        } else {
            code.unbox(to);
        }
    }
}
