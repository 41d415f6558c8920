package io.bloomline.bench.keys;

/** The shape in which a caller holds its keys. All but the first and the last are host names. */
public enum Form {
    LONG("`long`"),
    STRING("`String`"),
    BYTES("`byte[]`"),
    ACCENTED("`String`, not ASCII"),
    BUILDER("`StringBuilder`"),
    RANGE("range of a `byte[]`"),
    BYTE_BUFFER("direct `ByteBuffer`"),
    DIRECT_BUFFER("range of a `DirectBuffer`"),
    PAIR("two `long`s, as of a UUID");

    private final String label;

    Form(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
