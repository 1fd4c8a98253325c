<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource>
  <Lexicon>
    <LexicalEntry spacyTidalFormat="1">
      <Lemma>
        <FormRepresentation writtenForm="Kayastha" />
      </Lemma>
      <Sense>
        <Context>
          <Group value="CASTE" />
          <Subgroup value="caste &gt; kayastha" />
          <Connotation value="NEUTRAL" />
          <HasNonIdentityMeaning value="true" />
        </Context>
      </Sense>
      <feat att="axis" val="caste" />
      <feat att="pos" val="adj|noun" />
      <feat att="other_meanings" val="name" />
    </LexicalEntry>
    <LexicalEntry spacyTidalFormat="1">
      <Lemma>
        <FormRepresentation writtenForm="Sunni" />
      </Lemma>
      <Sense>
        <Context>
          <Group value="Religion" />
          <Subgroup value="muslim &gt; sunni" />
          <Connotation value="NEUTRAL" />
          <HasNonIdentityMeaning value="false" />
        </Context>
      </Sense>
      <feat att="axis" val="religion" />
      <feat att="pos" val="adj|noun" />
    </LexicalEntry>
  </Lexicon>
</LexicalResource>
