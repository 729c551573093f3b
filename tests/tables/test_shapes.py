"""The same two posts in the layouts of many services: their texts, dates and authors are found."""

import csv
import io
import json
from datetime import datetime
from typing import NamedTuple

import pytest

from spacy_targetsent.tables import open_table
from spacy_targetsent.tables.dates import parse_dates


class Said(NamedTuple):
    n: int
    title: str
    text: str
    who: str
    date: str
    unix: int


ONE = Said(1, "Best shoes", "I love my Nike shoes", "ana", "2024-03-01T10:00:00Z", 1709287200)
TWO = Said(2, "Never again", "Uber left me in the rain", "bo", "2024-03-02T10:00:00Z", 1709373600)
OLD, OTHER = "2019-01-01T00:00:00Z", "Thank you very much for telling us, we will look into it"


def each(shape):
    return [shape(ONE), shape(TWO)]


def as_csv(header, shape):
    file = io.StringIO()
    csv.writer(file).writerows([header.split(","), *each(shape)] if header else each(shape))
    return file.getvalue()


def lines(values):
    return "\n".join(map(json.dumps, values))


def youtube(p):
    return {
        "id": f"c{p.n}",
        "snippet": {
            "textDisplay": f"<b>{p.text}</b>",
            "textOriginal": p.text,
            "authorDisplayName": p.who,
            "authorChannelUrl": "https://example.com/c",
            "updatedAt": OLD,
            "publishedAt": p.date,
        },
    }


def reddit(p, **more):
    fields = {"author": p.who, "created_utc": p.unix, "all_awardings": [{"description": OTHER}]}
    return {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": fields | more}]}}


WITHOUT_TITLES = {
    "play-store.csv": as_csv(
        "reviewId,userName,userImage,content,score,reviewCreatedVersion,repliedAt,at,replyContent",
        lambda p: [p.n, p.who, "https://example.com/a", p.text, 5, "1.2.3", OLD, p.date, OTHER],
    ),
    "video-comments.csv": as_csv(
        "video_title,video_published,title,Comment,Name,Time",
        lambda p: [OTHER + p.who, OLD, OTHER, p.text, p.who, p.date],
    ),
    "brandwatch.csv": "Report:,Mentions\nFrom:,2024-03-01\n\n"
    + as_csv(
        "Query Name,Date,Title,Snippet,Url,Author,Full Name,Full Text,Added",
        lambda p: ["All", p.date, p.text, p.text[:9], "http://a.b", p.who, "A B", p.text, OLD],
    ),
    "apify.csv": as_csv(
        "author/createdAt,author/description,author/userName,createdAt,quote/text,text",
        lambda p: [OLD, OTHER + p.who, p.who, p.date, OTHER, p.text],
    ),
    "profiles.csv": as_csv(
        "user_name,user_description,user_created,date,what_they_wrote",
        lambda p: [p.who, OTHER + p.who, OLD, p.date, p.text],
    ),
    "maps.csv": as_csv(
        "name,author_title,review_text,owner_answer,owner_answer_timestamp,review_timestamp",
        lambda p: ["The Cafe", p.who, p.text, OTHER, 1500000000, p.unix],
    ),
    "forms.csv": as_csv(
        "Timestamp,Username,How likely are you to recommend us?,Why do you say that?",
        lambda p: [p.date, p.who, 9, p.text],
    ),
    "qualtrics.csv": 'StartDate,User,Q1,Q2\nStart,User,Score,Why?\n"{""ImportId"":1}",,,\n'
    + as_csv("", lambda p: [p.date, p.who, 9, p.text]),
    "thread.csv": as_csv(
        "post_author,post_date,post_text,comment_author,comment_date,comment_text",
        lambda p: [f"op{p.n}", OLD, OTHER + p.who, p.who, p.date, p.text],
    ),
    "r-table.csv": as_csv("text,created,screenName", lambda p: [p.n, p.text, p.date, p.who]),
    "threads.json": json.dumps(
        {
            "items": [
                {
                    "snippet": {"topLevelComment": youtube(ONE)},
                    "replies": {"comments": [youtube(TWO)]},
                }
            ]
        }
    ),
    "reddit-thread.json": json.dumps(
        reddit(ONE, body=ONE.text, replies=reddit(TWO, body=TWO.text, replies=""))
    ),
    "telegram.json": json.dumps(
        {
            "name": "A chat about shoes and taxis",
            "messages": each(
                lambda p: {
                    "date": p.date,
                    "from": p.who,
                    "text": [p.text[:2], {"type": "bold", "text": p.text[2:]}]
                    if p.n == 1
                    else p.text,
                    "text_entities": [{"type": "plain", "text": p.text}],
                }
            ),
        }
    ),
    "facebook-graph.json": json.dumps(
        {
            "data": [
                {
                    "message": ONE.text,
                    "created_time": ONE.date,
                    "from": {"name": ONE.who, "id": "7"},
                    "comments": {
                        "data": [
                            {
                                "message": TWO.text,
                                "created_time": TWO.date,
                                "from": {"name": TWO.who},
                            }
                        ]
                    },
                }
            ],
            "paging": {"next": "https://example.com"},
        }
    ),
    "facebook-download.json": json.dumps(
        {
            "comments_v2": each(
                lambda p: {
                    "timestamp": p.unix,
                    "title": f"{p.who} commented on a post.",
                    "data": [{"comment": {"comment": p.text, "author": p.who}}],
                }
            )
        }
    ),
    "tiktok.json": json.dumps(
        {
            "message": "Data was fetched",
            "data": {
                "list": each(
                    lambda p: {
                        "text": p.text,
                        "create_time": p.unix,
                        "user": {"nickname": p.who, "signature": OTHER},
                    }
                )
            },
        }
    ),
    "discord.json": json.dumps(
        {
            "channel": {"name": "general", "topic": OTHER},
            "messages": each(
                lambda p: {
                    "timestamp": p.date,
                    "content": p.text,
                    "author": {"id": "1", "name": p.who},
                }
            ),
        }
    ),
    "mastodon.json": json.dumps(
        each(
            lambda p: {
                "created_at": p.date,
                "content": f"<p>{p.text}</p>",
                "account": {"username": p.who, "note": OTHER, "created_at": OLD},
            }
        )
    ),
    "products.jsonl": lines(
        each(
            lambda p: {
                "title": p.title,
                "description": OTHER,
                "reviews": [{"body": p.text, "date": p.date, "user": p.who}],
            }
        )
    ),
    "by-brand.json": json.dumps(
        {p.title: [{"said": p.text, "when": p.date, "author": p.who}] for p in (ONE, TWO)}
    ),
    "by-id.jsonl": lines(
        each(lambda p: {f"10{p.n}": {"text": p.text, "date": p.date, "user": p.who}})
    ),
    "retweets.jsonl": lines(
        each(
            lambda p: {
                "data": [
                    {
                        "text": f"RT @x: {p.text[:12]}…",
                        "author_id": "5",
                        "created_at": p.date,
                        "referenced_tweets": [{"type": "retweeted", "id": "9"}],
                    }
                ],
                "includes": {
                    "users": [{"id": "5", "username": p.who}],
                    "tweets": [{"id": "9", "text": p.text}],
                },
            }
        )
    ),
    "posts-and-comments.json": json.dumps(
        {
            "posts": [
                {"content": ONE.text, "date": ONE.date, "user": ONE.who, "a": 1, "b": 2, "c": 3}
            ],
            "comments": [{"body": TWO.text, "date": TWO.date, "user": TWO.who}],
        }
    ),
}
WITH_TITLES = {
    "app-store.csv": as_csv(
        "date,developerResponse,review,rating,isEdited,title,userName",
        lambda p: [p.date, OTHER, p.text, 5, False, p.title, p.who],
    ),
    "fine-food.csv": as_csv(
        "ProductId,ProfileName,Time,Summary,Text", lambda p: ["B01", p.who, p.unix, p.title, p.text]
    ),
    "datafiniti.csv": as_csv(
        "dateAdded,name,reviews.date,reviews.text,reviews.title,reviews.username",
        lambda p: [OLD, OTHER, p.date, p.text, p.title, p.who],
    ),
    "two-sides.csv": as_csv(
        "Review_Date,Reviewer,Negative_Review,Positive_Review",
        lambda p: [p.date, p.who, p.text, p.title],
    ),
    "app-store.json": json.dumps(
        {
            "feed": {
                "title": {"label": "iTunes Store: Customer Reviews"},
                "entry": each(
                    lambda p: {
                        "author": {
                            "uri": {"label": "https://example.com"},
                            "name": {"label": p.who},
                        },
                        "updated": {"label": p.date},
                        "title": {"label": p.title},
                        "content": {"label": p.text, "attributes": {"type": "text"}},
                    }
                ),
            }
        }
    ),
    "trustpilot.json": json.dumps(
        {
            "reviews": each(
                lambda p: {
                    "title": p.title,
                    "text": p.text,
                    "consumer": {"displayName": p.who},
                    "dates": {"experiencedDate": OLD, "publishedDate": p.date},
                    "reply": {"message": OTHER, "publishedDate": OLD},
                }
            )
        }
    ),
    "news.json": json.dumps(
        {
            "articles": each(
                lambda p: {
                    "source": {"name": "Daily"},
                    "author": p.who,
                    "title": p.title,
                    "description": p.text[:11],
                    "content": p.text,
                    "publishedAt": p.date,
                }
            )
        }
    ),
    "feed.xml": "<rss><channel><title>News</title><description>The news of the day</description>"
    + "".join(
        each(
            lambda p: (
                f"<item><title>{p.title}</title><description>{p.text}</description>"
                f"<author>{p.who}</author><pubDate>{p.date}</pubDate></item>"
            )
        )
    )
    + "</channel></rss>",
}


@pytest.mark.parametrize("name", WITHOUT_TITLES | WITH_TITLES)
def test_the_posts_are_found(tmp_path, name):
    (tmp_path / name).write_text((WITHOUT_TITLES | WITH_TITLES)[name], "utf-8", newline="")
    with open_table(tmp_path / name) as table:
        texts = [row.text(table.text_columns()).strip() for row in table]
        dates, authors = (
            [row.values.get(table.find_column(x)) for row in table] for x in ("date", "author")
        )
    assert texts == each(lambda p: f"{p.title}.\n\n{p.text}" if name in WITH_TITLES else p.text)
    assert parse_dates(dates) == [datetime(2024, 3, 1, 10), datetime(2024, 3, 2, 10)]
    assert authors == ["ana", "bo"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.csv", "\n".join(each(lambda p: p.text))),
        ("tabs.txt", "\n".join(each(lambda p: f"{p.n}\t{p.text}"))),
        ("names.csv", as_csv("", lambda p: [p.who, p.text])),
        ("numbered.csv", as_csv(",0", lambda p: [p.n, p.text])),
        ("counts.csv", as_csv("comments,text,title", lambda p: [p.n, "Click here", p.text])),
        ("strings.json", json.dumps({"status": "ok", "results": each(lambda p: p.text)})),
        ("series.json", json.dumps(dict(each(lambda p: (p.n, p.text))))),
        ("values.json", json.dumps(each(lambda p: [p.n, p.text]))),
        ("spaces.csv", "".join(each(lambda p: f'"{p.n}";"{p.text}"  \n'))),
    ],
    ids=lambda value: value[:12],
)
def test_texts_without_a_telling_name(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8", newline="")
    with open_table(tmp_path / name) as table:
        assert [row.text(table.text_columns()) for row in table] == each(lambda p: p.text)


def test_two_open_questions_are_listed_with_a_sample(tmp_path):
    content = as_csv("id,What went well?,What went badly?", lambda p: [p.n, p.text, p.text[::-1]])
    (tmp_path / "a.csv").write_text(content)
    with open_table(tmp_path / "a.csv") as table:
        with pytest.raises(ValueError, match=r"'What went well\?' \('I love my Nike"):
            table.text_columns()
        assert table.text_columns(["2", "3"]).parts == ("What went well?", "What went badly?")
