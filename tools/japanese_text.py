"""Random Japanese sentences from everyday words. They mean little, but their sounds follow each other as in speech."""

import random

NOUNS = """
私 あなた 彼 彼女 友達 先生 学生 子供 家族 母 父 兄 姉 妹 弟 猫 犬 鳥 魚 花 山 川 海 空 雨 雪 風 町 村 駅 学校 会社
病院 銀行 図書館 公園 部屋 窓 机 椅子 電車 自転車 飛行機 車 道 橋 店 本 新聞 雑誌 手紙 写真 音楽 映画 歌 絵 料理 ご飯
野菜 果物 卵 牛乳 お茶 水 お金 時間 仕事 宿題 問題 質問 答え 意味 言葉 名前 話 声 顔 頭 目 耳 手 足 心 夢 世界 日本
東京 大阪 経済 政治 文化 歴史 社会 技術 情報 研究 結果 理由 場所 準備 説明 約束 旅行 試合 練習 発表 出発 散歩 鉛筆
切符 財布 荷物 眼鏡 帽子 服 靴 冬 夏 春 秋 パン テレビ ゲーム パソコン スポーツ コーヒー ホテル バス ピアノ カメラ
ニュース アバター ボール プール ペン ソファー フォーク チーム ワイン 二人 皆さん 病気 番組 物語 笑顔 若者 終わり 予定
夕方 洋服 全部 一歩
""".split()
ADJECTIVES = """
新しい 古い 大きな 小さな 高い 安い 長い 短い 赤い 青い 白い 黒い 明るい 暗い 暑い 寒い 楽しい 面白い 難しい 優しい
可愛い 美味しい 忙しい 早い 遅い 強い 弱い 深い 静かな 綺麗な 便利な 有名な 大切な 簡単な 元気な 不思議な この その
あの いろいろな
""".split()
ADVERBS = """
今日は 明日 昨日 毎朝 今夜 来週 去年 いつも よく 時々 もう まだ すぐに ゆっくり ちょっと やっぱり たぶん きっと 全然
とても 本当に 一緒に 初めて そして でも だから それで ところで もしかして えっと
""".split()
#: Each verb's stem before -masu, a colon, and its stem before -te or -ta. A final t or d says whether that ending is
#: voiced.
VERBS = """
見:見t 食べ:食べt 飲み:飲んd 読み:読んd 書き:書いt 聞き:聞いt 話し:話しt 買い:買っt 作り:作っt 使い:使っt 行き:行っt
来:来t 帰り:帰っt 待ち:待っt 持ち:持っt 思い:思っt 言い:言っt 考え:考えt 教え:教えt 覚え:覚えt 忘れ:忘れt 始め:始めt
開け:開けt 調べ:調べt 選び:選んd 遊び:遊んd 運び:運んd 歩き:歩いt 走り:走っt 泳ぎ:泳いd 歌い:歌っt 笑い:笑っt
分かり:分かっt 探し:探しt 送り:送っt 変わり:変わっt 働き:働いt 休み:休んd 勉強し:勉強しt 電話し:電話しt 心配し:心配しt
紹介し:紹介しt あり:あっt
""".split()
PARTICLES = "は は が が を を に に で と も の の から まで へ には でも より".split()
POLITE_ENDINGS = "ます ます ました ました ません ませんでした ましょう ますか たいです ながら".split()
TE_ENDINGS = "います いる いました いない ください しまった みよう もいいですか から くれた".split()
TA_ENDINGS = ["", "んです", "ことがある", "らしい", "と思います", "けれど", "よね"]
COPULAS = "です ですね ですか でした だ だった でしょう じゃない ではありません である かもしれない".split()


def predicate(rng: random.Random) -> str:
    """Returns a verb in its polite, -te or -ta form, or a noun with a copula."""
    stem, te_stem = rng.choice(VERBS).split(":")
    te, ta = ("て", "た") if te_stem.endswith("t") else ("で", "だ")
    return rng.choice(
        [
            stem + rng.choice(POLITE_ENDINGS),
            te_stem[:-1] + te + rng.choice(TE_ENDINGS),
            te_stem[:-1] + ta + rng.choice(TA_ENDINGS),
            rng.choice(NOUNS) + rng.choice(COPULAS),
        ]
    )


def sentence(rng: random.Random) -> str:
    """Returns an optional adverb, one to four noun phrases, and a predicate."""
    words = [rng.choice(ADVERBS) + rng.choice(["", "、"])] if rng.random() < 0.5 else []
    for _ in range(rng.randint(1, 4)):
        if rng.random() < 0.3:
            words.append(rng.choice(ADJECTIVES))
        words += [rng.choice(NOUNS), rng.choice(PARTICLES)]
    return "".join([*words, predicate(rng), "。"])
