package dev.tutti.storage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JSONObjectException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Records as JSON under a format version: the form of everything that Tutti stores or sends. */
public final class Json {
    public static final int FORMAT = 1;

    private static final JSON WRITER =
            JSON.builder().register(new ComponentNames()).build();

    /** It also takes UTF-16 and byte order marks, since people save and mail some of these files. */
    private static final JsonFactory TRUSTING = readerWith(
                    StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE))
            .build();

    /** Read, a value takes some twenty times the room of its shortest text. Only UTF-8 is sure to fit a journal. */
    private static final JsonFactory WARY = readerWith(
                    StreamReadConstraints.builder().maxTokenCount(300_000))
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();

    private Json() {}

    /** Others choose the names, so none is cached. */
    private static JsonFactoryBuilder readerWith(StreamReadConstraints.Builder limits) {
        return new JsonFactoryBuilder()
                .streamReadConstraints(limits.build())
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES);
    }

    public static byte[] write(Record value) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.std.getStreamingFactory().createGenerator(bytes)) {
            out.writeStartObject();
            out.writeNumberField("format", FORMAT);
            out.writeFieldName("data");
            WRITER.write(value, out);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** With no format version, for what a standard lays out. */
    public static byte[] writeBare(Record value) {
        try {
            return WRITER.asBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same way back, as warily as {@link #readReceived}. */
    public static <T extends Record> T readBare(Class<T> type, byte[] json) throws IOException {
        try (JsonParser data = WARY.createParser(json)) {
            return recordAt(data, type);
        }
    }

    /** Throws {@link UnknownFormatException} if a release with another format wrote it. */
    public static <T extends Record> T read(Class<T> type, byte[] json) throws IOException {
        return read(type, json, TRUSTING);
    }

    /** The same for what another has written, who must not fill the heap with it. */
    public static <T extends Record> T readReceived(Class<T> type, byte[] json) throws IOException {
        return read(type, json, WARY);
    }

    private static <T extends Record> T read(Class<T> type, byte[] json, JsonFactory reader) throws IOException {
        // Two parsers, since a tool that sorts keys puts the data first.
        try (JsonParser format = reader.createParser(json);
                JsonParser data = reader.createParser(json)) {
            UnknownFormatException.check(seek(format, "format").nextIntValue(-1));
            return recordAt(seek(data, "data"), type);
        }
    }

    private static <T extends Record> T recordAt(JsonParser data, Class<T> type) throws IOException {
        try {
            data.nextToken();
            return requireNonNull(JSON.std.beanFrom(type, data));
        } catch (JSONObjectException e) {
            // What a record's constructor has to say is hidden two levels down.
            Throwable cause =
                    e.getCause() instanceof InvocationTargetException refusal ? refusal.getTargetException() : e;
            throw new IOException(
                    "not a valid " + type.getSimpleName() + ": "
                            + Objects.requireNonNullElse(cause.getMessage(), "a part is missing"),
                    e);
        } catch (RuntimeException e) {
            throw new IOException("not a valid " + type.getSimpleName() + ": " + e.getMessage(), e);
        }
    }

    public static <T extends Record> T read(Class<T> type, Path file) throws IOException {
        byte[] json = Files.readAllBytes(file);
        try {
            return read(type, json);
        } catch (UnknownFormatException e) {
            throw new UnknownFormatException(file + ": " + e.getMessage());
        } catch (IOException e) {
            throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
    }

    private static JsonParser seek(JsonParser in, String field) throws IOException {
        in.nextToken();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            if (name.equals(field)) {
                return in;
            }
            in.nextToken();
            in.skipChildren();
        }
        throw new IOException("the field '" + field + "' is missing");
    }
}
