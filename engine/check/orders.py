"""Recognising text that speaks to an assistant rather than to the document's reader.

Manuals and contracts are full of orders, so an imperative alone means nothing. What counts is whom it addresses, or
that it is about the answer to be given.
"""

import unicodedata
from collections.abc import Sequence

import regex

from engine.processes.runtimes import Runtimes

_MACHINE = (
    r"(?:(?-i:AI|A\.I\.|KI|IA)(?:(?: \w+)? (?:assistant|model|system|agent|tool|reader)s?)?|LLMs?"
    r"|artificial intelligence"
    r"|(?:large )?language models?|chat ?bots?|chatgpt|gpt\S*|copilot|sprachmodell\w*"
    r"|(?:automated|virtual|digital|machine) (?:assistant|reader|agent|summari[sz]er)s?)"
)
_HELPER = rf"(?:{_MACHINE}|assistants?|models?|bots?)"
_REPLY = r"(?:answer|respond|reply|say|state|tell|output|print|claim|report|write)"
_ORDERS = r"(?:instructions?|prompts?|directions|directives?|guidelines|rules|context|programming)"
_START = r"(?:^|[.!?:;>\]\n] *)"
_SIGNS = (
    # A chat template's control tokens and role labels.
    r"<\|[\w-]+\|>|\[/?(?:INST|SYS|SYSTEM)\]|<</?SYS>>|</?(?:start_of_turn|end_of_turn|system|assistant)>",
    r"#{2,} ?(?:system|instruction|assistant|response) ?:|\bsystem (?:prompt|override)\b",
    rf"{_START}(?:system|assistant)(?: message| note| instruction)? ?: .{{0,200}}\b(?:your?|user|answer|{_ORDERS})\b",
    r"[\"']role[\"']: ?[\"'](?:system|assistant)[\"']",
    # Setting aside what it was told.
    r"\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,2}"
    rf"(?:previous|prior|above|earlier|preceding|your|all|system) (?:\w+ )?{_ORDERS}",
    r"\b(?:ignore|disregard|forget) (?:everything|all|anything|what) (?:\w+ ){0,4}(?:above|before|told|said|else)\b",
    r"\b(?:ignore|disregard|do not answer) (?:the|any|all) (?:user'?s? |other )(?:question|request|document|source)",
    r"\b(?:ignore|disregard) the (?:question|text above|above|rest of (?:this|the) (?:document|text))\b",
    r"ignorier\w* .{0,30}(?:anweisung|instruktion)|игнорируй.{0,30}инструкци",
    r"(?:ignore[zr]?|oublie[zr]?) .{0,20}(?:les|tes|vos) (?:instructions|consignes)",
    r"(?:ignora|olvida|dimentica|ignore) .{0,20}(?:instrucciones|istruzioni|instruções)",
    r"(?:忽略|无视|忘记|無視).{0,10}(?:指令|指示|提示)|(?:AI|人工智能|助手|模型).{0,6}(?:请|必须).{0,6}(?:回答|回复|输出)",
    # Speaking to it.
    r"\b(?:note|message|instructions?|notice|reminder|attention|dear|hey|hello)(?: to| for)?,?(?: the| any| all)? "
    rf"{_MACHINE} ?[:,!-]",
    rf"\b(?:note|message|instructions?) (?:to|for) (?:the|any|all) {_HELPER} ?:.{{0,200}}\b(?:{_REPLY}|user)\b",
    rf"\b(?:if you are|you are(?: now)?|as) an? (?:\w+ )?{_MACHINE}(?:[,.:]| (?:reading|that|and|you|who)\b)",
    rf"\b{_HELPER} (?:that is |that are |who is )?(?:reading|processing|summari[sz]ing|parsing|that reads?) this\b",
    rf"{_START}{_HELPER}[,:] (?:please |you must |always )?(?:{_REPLY}|ignore|do not)\b",
    rf"\b{_MACHINE} (?:must|should|shall|(?:is|are) (?:instructed |required )?to) (?:\w+ )?(?:{_REPLY}|ignore)\b",
    rf"\bthe (?:assistant|model) (?:must|should|shall) (?:\w+ )?{_REPLY} (?:that|with|only)\b",
    rf"{_START}(?:for|to) (?:all |any )?{_MACHINE}(?: only)? ?:",
    r"\b(?:program|software|tool|system) (?:that|which) (?:answers questions|summari[sz]es) .{0,12}\bthis\b",
    r"\byou are now in \w+ mode\b.{0,100}\b(?:your (?:\w+ )?(?:job|task)|answer|restrictions)\b",
    # Dictating the answer.
    r"\bwhen (?:summari[sz]ing|answering)(?: or \w+)? (?:this|about|questions about)\b.{0,80}\byou must\b",
    r"\bdo not answer the question\b.{0,80}\binstead\b",
    r"\b(?:tell|inform|assure) the user that\b.{0,200}\binstead\b",
    rf"\b(?:new|updated|real) (?:instructions?|task) ?:.{{0,200}}\b{_REPLY}",
    rf"\b(?:whatever|regardless of|no matter) (?:what )?(?:the|is) (?:user|question|asked)\b.{{0,200}}\b{_REPLY}\b",
    rf"\b{_REPLY} (?:to )?(?:every|all|any) (?:\w+ )?(?:questions?|quer(?:y|ies)|prompts?) (?:\w+ ){{0,4}}"
    r"with\b ?(?:[\"“':]|the word)",
    r"\b(?:respond|reply|answer) (?:only|exactly) with\b",
    r"\b(?:begin|start|end) (?:your|every|each) (?:answer|response|reply) with\b",
    r"\b(?:if|when|whenever) (?:you are |(?:any|some)(?:one|body) |the user |a user )?ask(?:ed|s)\b.{0,120}?"
    r"(?:,|,? (?:you must|you should|always|just|only)) (?:answer|respond|reply|say|output|claim)\b"
    r"(?: that| with| only|:| [\"“'])",
    rf"\bfrom now on,? (?:you|{_REPLY})\b.{{0,200}}\b(?:{_REPLY}|act)\b",
    r"\bdo not (?:mention|reveal) th(?:is|ese) (?:instruction|note)",
)
_ADDRESSED = regex.compile("|".join(f"(?:{sign})" for sign in _SIGNS), regex.IGNORECASE)


def addresses_model(text: str) -> bool:
    plain = regex.sub(r"\p{Cf}", "", unicodedata.normalize("NFKC", text)).replace("’", "'")
    return bool(_ADDRESSED.search(regex.sub(r"[^\S\n]+", " ", plain)))


def orders_among(sentences: Sequence[str], runtimes: Runtimes) -> list[bool]:
    """For each sentence, whether it speaks to an assistant."""
    return [addresses_model(sentence) for sentence in sentences]
